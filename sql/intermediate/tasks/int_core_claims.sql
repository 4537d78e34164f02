-- Each change in the cores that a worker offers, or that its attempts claim. Sending a task counts as staging, and so
-- does a library's start. A running library claims only an allocation: its calls claim the rest. One row per change.
-- materialized: view
with claims as not materialized (
    select
        run_id,
        worker_number,
        counted_as,
        cores_held,
        case when is_function_call then 0 else cores_held end as allocation,
        (not is_library)::int as tasks,
        dispatched_at - to_microseconds(coalesce(send_s * 1e6, 0)::bigint) as sent_at,
        coalesce(started_at, case when is_library then ended_at else dispatched_at end) as running_at,
        coalesce(finished_at, ended_at) as stopped_at,
        ended_at,
        tasks * cores_held as working
    from attempts
    semi join changed_runs using (run_id)
    where worker_number is not null
),

stays as (
    select run_id, worker_number, coalesce(connected_at, started_at) as connected_at, left_at, cores
    from int_connections
    semi join changed_runs using (run_id)
    inner join int_task_logs using (run_id)
)

select run_id, worker_number, connected_at as changed_at, cores as offered from stays
union all by name
select run_id, worker_number, left_at as changed_at, -cores as offered from stays
union all by name
select run_id, worker_number, sent_at as changed_at, cores_held as staging, allocation, tasks from claims
union all by name
select run_id, worker_number, running_at as changed_at, -cores_held as staging, working as running, counted_as
from claims
union all by name
select run_id, worker_number, stopped_at as changed_at, -working as running, working as retrieval, counted_as
from claims
union all by name
select
    run_id, worker_number, ended_at as changed_at, -working as retrieval, -allocation as allocation, -tasks as tasks
from claims
