-- `usage_daily` summed, with the fleet's busiest hour. One row per year.
-- materialized: view
with peaks as (
    select year(hour) as year, max(cores_inuse) as cores, max(tasks_running) as tasks
    from fleet_hourly
    where managers > 0
    group by year
)

select
    year,  -- The year, UTC.
    totals.* exclude (year, label, label_system),
    cores as peak_cores_inuse,  -- Highest hourly mean of cores allocated.
    tasks as peak_tasks_running  -- Highest hourly mean of tasks running.
from (select label::int as year, * from usage_by('year')) as totals
left join peaks using (year)
order by year
