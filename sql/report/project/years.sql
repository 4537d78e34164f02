-- The project's usage in each reporting year, latest first.
-- public: year_name
select *, year_name(year) as year_name from usage_by_project_yearly order by year desc
