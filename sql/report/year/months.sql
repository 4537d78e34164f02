-- All twelve months of the year, with or without data.
select year, month, usage_monthly.* exclude (month)
from (select year, unnest(generate_series(year_first_day, year_last_day, interval 1 month))::date as month from usage_yearly)
left join usage_monthly using (month)
order by month
