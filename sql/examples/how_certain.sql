-- How certain are the yearly figures? Estimated work was done while nobody watched; lean runs report no task-hours.
with covered as (
    select reporting_year(day) as year, count(*) as days_in_archive, avg(coverage) as coverage
    from coverage_daily
    group by all
)

select year, task_hours, estimated_share, runs, lean_runs, days_in_archive, coverage
from usage_yearly
left join covered using (year)
order by year
