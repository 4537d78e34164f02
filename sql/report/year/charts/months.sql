-- All twelve months of the year. Estimated hours are work done while nobody watched, spread over that time.
select year, month, usage_monthly.* exclude (month), task_hours - coalesce(task_hours_estimated, 0) as task_hours_observed
from (select year, unnest(generate_series(year_first_day, year_last_day, interval 1 month))::date as month from usage_yearly)
left join usage_monthly using (month)
