-- How the mean numbers of occupied cores, busy workers, and cores that are idle beside a ready task change from each
-- step of a run to the next. A few rows per step that has a change.
-- incremental: run_id
-- requires: int_connections
with occupancy as materialized (
    from int_occupancy_changes
),

changes as (
    select run_id, changed_at, -cores_occupied as idle_change, 0 as ready_change from occupancy
    union all by name
    select
        run_id,
        unnest([coalesce(connected_at, started_at), left_at]) as changed_at,
        unnest([cores, -cores]) as idle_change,
        0 as ready_change
    from int_connections
    semi join changed_runs using (run_id)
    inner join int_task_logs using (run_id)
    where cores is not null
    union all by name
    select run_id, unnest([ready_at, ended_at]) as changed_at, 0 as idle_change, unnest([1, -1]) as ready_change
    from int_waits
),

levels as (
    select *, sum(idle_change) over by_time as idle, sum(ready_change::double) over by_time as ready
    from changes
    where changed_at is not null
    window by_time as (partition by run_id order by changed_at rows unbounded preceding)
),

idle_beside_tasks as (
    select
        run_id,
        changed_at,
        idle * (ready > 0)::int - (idle - idle_change) * (ready - ready_change > 0)::int as cores_idle_waiting
    from levels
    where cores_idle_waiting != 0
),

logs as (
    from int_task_logs
)

from changes_by_step(occupancy, logs)
union all by name
from changes_by_step(idle_beside_tasks, logs)
