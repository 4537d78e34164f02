-- Each file that the transactions log shows moving. A `cache` row is a worker's word that it has a file, however it
-- got or made it, so it may repeat an `input` row: do not add kinds together. One row per file moved.
-- incremental: run_id
-- requires: stored_transfer_events
with events as (
    from changed_transfer_events
),

shares as (
    from int_log_shares
),

moves as (
    from once_each(events, shares)
),

by_worker as (
    select moves.*, worker_number
    from moves
    left join int_worker_names as names
        on moves.run_id = names.run_id and worker = name and logged_at >= from_at and logged_at < until_at
    where task_id is null
),

-- Work Queue names only the task. The file went with the pass that the task was then making.
by_task as (
    select moves.*, worker_number
    from moves
    left join int_passes
        on moves.run_id = int_passes.run_id
        and moves.task_id = int_passes.task_id
        and (logged_at >= opened_at or (attempt = 1 and queued_at is null))
        and logged_at < coalesce(next_pass_at, 'infinity')
        and dispatched_at is not null
    where moves.task_id is not null
),

sources as (
    select run_id, file, nullif(min(source), '') as source
    from changed_graph_files
    -- These stand where a file has no name.
    where source not in ('temp', 'buffer')
    group by run_id, file
)

select
    run_id,  -- The run.
    coalesce(int_connections.worker, nullif(placed.worker, '(null)')) as worker,  -- The worker's id, if it gave one.
    worker_number,  -- The worker's connection, numbered from 1 in each run; with run_id, the key of `workers`.
    host,  -- Address of the worker's machine, without a port.
    host_label,  -- Short name of the worker's machine, such as host-3, by its order of connecting in the run.
    task_id,  -- The task that the file was moved for; only Work Queue and early TaskVine say.
    kind,  -- input (manager to worker), output (worker to manager) or cache (a worker got or made the file).
    file,  -- The file's name in the log; in TaskVine often a generated one.
    source,  -- The user's own name for the file, where a task graph gives it.
    bytes,  -- Size; 0 for an input that the worker had already. Logs that give rounded MB leave a fraction.
    duration_us / 1e6 as duration_s,  -- Time that the move took.
    try(logged_at - to_microseconds(duration_us)) as started_at,  -- When the move began: ended_at less duration_s.
    logged_at as ended_at  -- When the manager logged the move.
from (from by_worker union all by name from by_task) as placed
left join int_connections using (run_id, worker_number)
left join sources using (run_id, file)
