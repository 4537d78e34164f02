-- How the mean use of the pool's cores changes from each step of a run to the next. One or two rows per step that has
-- a change.
-- incremental: run_id
-- requires: int_connections
with shares as materialized (
    from int_core_shares
),

idle_and_ready as (
    select run_id, changed_at, cores_idle as idle from shares where cores_idle > 0
    union all by name
    select run_id, until_at as changed_at, -cores_idle as idle from shares where cores_idle > 0
    union all by name
    select run_id, unnest([ready_at, ended_at]) as changed_at, unnest([1, -1]) as ready from int_waits
),

idle_beside_tasks as (
    select run_id, changed_at, lead(changed_at) over by_time as until_at, sum(idle) over by_time as cores
    from idle_and_ready
    where changed_at is not null
    window by_time as (partition by run_id order by changed_at rows unbounded preceding)
    qualify sum(ready) over by_time > 0 and cores > 0
),

of_workers as (
    select * exclude (until_at) from shares
    union all by name
    select run_id, until_at as changed_at, -columns(* exclude (run_id, changed_at, until_at)) as '\0' from shares
),

of_pool as (
    select run_id, unnest([changed_at, until_at]) as changed_at, unnest([cores, -cores]) as cores_idle_waiting
    from idle_beside_tasks
),

logs as (
    from int_task_logs
)

from changes_by_step(of_workers, logs)
union all by name
from changes_by_step(of_pool, logs)
