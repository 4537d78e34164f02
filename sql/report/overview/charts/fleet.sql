-- The fleet over the whole archive: its last 336 covered hours one by one, and the earlier ones in about 700 steps,
-- each with its mean and its highest hour. A step with no figures is a time of which the archive tells nothing.
-- requires: builds where archive_is_fleet()
with hours as (
    select
        *,
        if(row_number() over (order by hour desc) <= 336, 1, 1 + (count(*) over () - 336) // 700) as step_hours,
        (epoch(hour) / 3600)::bigint // step_hours as bucket
    from fleet_hourly
),

steps as (
    select
        min(hour) as step_at,
        max(hour) + interval 1 hour as step_end_at,
        weighted_avg(columns(['cores_total', 'cores_inuse', 'tasks_waiting', 'tasks_running']), covered_s),
        max(hours.cores_inuse) as peak_cores,
        max(hours.tasks_waiting) as peak_waiting
    from hours
    group by step_hours, bucket
)

select * from steps
union all by name
select steps.step_end_at as step_at, lead(steps.step_at) over (order by steps.step_at) as step_end_at
from steps
qualify lead(steps.step_at) over (order by steps.step_at) > steps.step_end_at
