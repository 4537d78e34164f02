-- How the mean numbers of tasks and workers, and their resources, change from each step of a run to the next.
-- A few rows per step that has a change.
-- materialized: view
with own as not materialized (
    from attempts semi join changed_runs using (run_id)
),

in_queue as (
    select
        run_id,
        unnest([began_at, ready_at, ended_at]) as changed_at,
        unnest([1, 0, -1]) as tasks_waiting,
        unnest([0, 1, -1]) as tasks_ready
    from int_waits
),

stages as (
    select
        run_id,
        unnest([dispatched_at, coalesce(started_at, dispatched_at), coalesce(finished_at, ended_at), ended_at])
            as changed_at,
        unnest([1, 0, 0, -1]) as tasks_on_workers,
        unnest([0, 1, -1, 0]) as tasks_running,
        unnest([0, 0, 1, -1]) as tasks_with_results,
        cores_held,
        counted_as
    from own
    where not is_library
),

on_workers as (
    select
        * exclude (cores_held, counted_as),
        tasks_running * cores_held as claimed_running,
        claimed_running * (counted_as = 'failed')::int as claimed_failed,
        claimed_running * (counted_as = 'lost')::int as claimed_lost,
        claimed_running * (counted_as = 'unfinished')::int as claimed_unfinished,
        tasks_with_results * cores_held as claimed_retrieval
    from stages
),

-- What libraries hold beyond what their calls occupy.
in_libraries as (
    select
        run_id,
        unnest([case when is_library then started_at else dispatched_at end, ended_at]) as changed_at,
        unnest([cores_held, -cores_held]) * case when is_library then 1 else -1 end as cores_in_reserve
    from own
    where is_function_call or (is_library and started_at is not null)
),

allocated as (
    select
        run_id,
        unnest([dispatched_at, ended_at]) as changed_at,
        unnest([memory_allocated_mb, -memory_allocated_mb]) as memory_inuse,
        unnest([disk_allocated_mb, -disk_allocated_mb]) as disk_inuse,
        unnest([gpus_allocated, -gpus_allocated]) as gpus_inuse
    from own
),

connected as (
    select
        run_id,
        unnest([coalesce(connected_at, started_at), left_at]) as changed_at,
        unnest([1, -1]) as workers_connected,
        unnest([cores, -cores]) as cores_total,
        unnest([memory_mb, -memory_mb]) as memory_total,
        unnest([disk_mb, -disk_mb]) as disk_total
    from int_connections
    semi join changed_runs using (run_id)
    inner join int_task_logs using (run_id)
),

logs as (
    from int_task_logs
)

from changes_by_step(in_queue, logs)
union all by name
from changes_by_step(on_workers, logs)
union all by name
from changes_by_step(in_libraries, logs)
union all by name
from changes_by_step(allocated, logs)
union all by name
from changes_by_step(connected, logs)
