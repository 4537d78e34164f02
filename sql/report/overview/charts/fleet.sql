-- The fleet over the archive's last 366 days, in at most 744 steps: each step's mean, and its highest hour.
with recent as (
    select * from fleet_hourly where hour > (select max(hour) from fleet_hourly) - interval 366 days
),

extent as (
    select
        min(hour) as first_at,
        max(hour) as last_at,
        to_hours(1 + date_diff('hour', first_at, last_at) // 744) as step
    from recent
),

steps as (
    select unnest(generate_series(first_at, last_at, step)) as step_at, step from extent
),

means as (
    select
        time_bucket(step, hour, first_at) as step_at,
        avg(columns(['cores_total', 'cores_inuse', 'tasks_waiting', 'tasks_running'])),
        max(cores_inuse) as peak_cores,
        max(tasks_waiting) as peak_waiting
    from recent, extent
    group by all
)

select step_at, step_at + step as step_end_at, means.* exclude (step_at)
from steps
left join means using (step_at)
