-- `usage_daily` summed, with the fleet's busiest hour. One row per month.
-- materialized: view
with peaks as (
    select date_trunc('month', hour)::date as month, max(cores_inuse) as cores, max(tasks_running) as tasks
    from fleet_hourly
    where managers > 0
    group by month
)

select
    month,  -- First day of the month, UTC.
    totals.* exclude (month, label, label_system),
    cores as peak_cores_inuse,  -- Highest hourly mean of cores allocated.
    tasks as peak_tasks_running  -- Highest hourly mean of tasks running.
from (select label::date as month, * from usage_by('month')) as totals
left join peaks using (month)
order by month
