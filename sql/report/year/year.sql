-- The year's totals, and then those of the year before if it had a run.
-- requires: usage_yearly
-- public: year_name
select page.year, shown.year as shown_year, shown.* exclude (year)
from usage_yearly as page
inner join usage_yearly as shown on shown.year in (page.year, page.year - 1)
order by shown_year desc
