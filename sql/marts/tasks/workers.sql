-- Each stay of a worker with a manager, from the transactions log, and what it did. A worker that joins again has
-- another row. Counts of attempts leave out libraries. One row per connection.
-- incremental: run_id
-- requires: int_transactions_copies
with work as (
    select
        run_id,
        worker_number,
        count(*) as attempts,
        count(*) filter (outcome = 'succeeded') as succeeded,
        count(*) filter (outcome = 'failed') as failed,
        count(*) filter (outcome = 'lost') as lost,
        sum(run_s) filter (outcome = 'lost') as lost_s,
        min(dispatched_at) as first_dispatch_at
    from attempts
    semi join changed_runs using (run_id)
    where not is_library
    group by run_id, worker_number
),

libraries as (
    select run_id, worker_number, count(*) as sent, count(started_at) as started
    from int_libraries
    semi join changed_runs using (run_id)
    group by run_id, worker_number
)

select
    run_id,  -- The run.
    worker_number,  -- The connection, numbered from 1 in each run.
    worker,  -- The worker's id.
    host,  -- Address of the worker's machine, without a port.
    host_label,  -- Short name of the worker's machine, such as host-3, by its order of connecting in the run.
    address,  -- Address and port from which the worker connected.
    connected_at,  -- When the worker joined; NULL if that was before the log opened.
    left_at,  -- When the worker left; NULL if it was still there at the end of the log.
    seconds_between(coalesce(connected_at, started_at), coalesce(left_at, last_seen_at))
        as connected_s,  -- Length of the worker's stay, as far as the log covers it.
    reason,  -- Why the worker left, as logged: EXPLICIT (released), IDLE_OUT, FAST_ABORT, FAILURE and others.
    cores,  -- Most cores that the worker offered.
    memory_mb,  -- Most memory that the worker offered.
    disk_mb,  -- Most disk that the worker offered.
    coalesce(attempts, 0) as attempts,  -- Attempts dispatched to the worker.
    coalesce(succeeded, 0) as attempts_succeeded,  -- Attempts that succeeded on the worker.
    coalesce(failed, 0) as attempts_failed,  -- Attempts that failed on the worker, by their result or exit code.
    coalesce(lost, 0) as attempts_lost,  -- Attempts that the worker took along when it left.
    coalesce(work.lost_s, 0) as lost_s,  -- Run time of the attempts that the worker took along.
    -- The reason alone cannot tell, since TaskVine logs a worker that idles out as a FAILURE.
    attempts_lost > 0 and reason not in ('EXPLICIT', 'IDLE_OUT', 'FAST_ABORT')
        as is_lost,  -- Whether the worker left unbidden and took work along.
    first_dispatch_at,  -- When the worker was first sent a task.
    coalesce(libraries.sent, 0) as libraries_sent,  -- Libraries sent to the worker.
    coalesce(libraries.started, 0) as libraries_started  -- Libraries that started on the worker.
from int_connections
semi join changed_runs using (run_id)
inner join int_task_logs using (run_id)
left join work using (run_id, worker_number)
left join libraries using (run_id, worker_number)
