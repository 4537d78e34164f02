-- Each time that a task or a library was sent to a worker, from the transactions log. All times are by the manager's
-- clock. Leave out `is_library` to count the user's work. One row per dispatch.
-- incremental: run_id
-- requires: int_transactions_copies
select
    run_id,  -- The run.
    task_id,  -- The task's number in its run.
    attempt,  -- Which dispatch of the task this is, from 1.
    category,  -- The task's category; NULL if the log opened after the task was queued.
    is_library,  -- Whether this is a library, which serves function calls and is not one of the user's tasks.
    not is_library and coalesce(has_libraries and cores_allocated = 0, false)
        as is_function_call,  -- Whether the task ran in a library, which holds its cores for it.
    coalesce(is_recovery, false)
        as is_recovery,  -- Whether the task graph shows the task remaking a lost temporary file.
    coalesce(worker, worker_name) as worker,  -- The worker's id.
    worker_number,  -- The worker's connection, numbered from 1 in each run; with run_id, the key of `workers`.
    host,  -- Address of the worker's machine, without a port.
    host_label,  -- Short name of the worker's machine, such as host-3, by its order of connecting in the run.
    queued_at,  -- When the task entered the queue for this attempt; NULL if that was before the log opened.
    at_most(not_before(queued_at, inputs_made_at), dispatched_at)
        as ready_at,  -- When the task could have been dispatched: queued, with its inputs made by other tasks.
    dispatched_at,  -- When the manager had sent the task to the worker.
    attempt_ends.started_at,  -- When the worker began the attempt; NULL where the log does not say, as in Work Queue.
    finished_at,  -- When the attempt stopped running; NULL if it never reported.
    ended_at,  -- When the manager retrieved the attempt or gave it up; NULL while it is unfinished.
    seconds_between(queued_at, dispatched_at) as queue_s,  -- Time in the queue: queued_at to dispatched_at.
    send_us / 1e6 as send_s,  -- Time that the manager took to send the task and its inputs, up to dispatched_at.
    seconds_between(dispatched_at, attempt_ends.started_at)
        as staging_s,  -- Wait on the worker for inputs or a turn: dispatched_at to started_at.
    seconds_between(coalesce(attempt_ends.started_at, dispatched_at), coalesce(finished_at, ended_at, last_seen_at))
        as run_s,  -- Run time: from started_at, or else dispatched_at, to finished_at, ended_at or the end of the log.
    seconds_between(finished_at, ended_at) as retrieval_s,  -- Wait for the manager: finished_at to ended_at.
    seconds_between(dispatched_at, coalesce(ended_at, last_seen_at))
        as held_s,  -- Time on the worker: dispatched_at to ended_at, or to the end of the log.
    outcome,  -- succeeded, failed, cancelled, lost (its worker left), retried (queued with no result) or unfinished.
    outcome = 'retried' and (finished_at is null or is_try_repeated is true)
        as is_handed_back,  -- Whether the worker returned the task unrun. Any other retried attempt failed.
    case
        when outcome = 'succeeded' then 'useful'
        when outcome in ('failed', 'retried') and not is_handed_back then 'failed'
        when outcome = 'unfinished' then 'unfinished'
        else 'lost'
    end as counted_as,  -- The part of `run_core_time` for the attempt's run time: useful, failed, lost or unfinished.
    result,  -- The manager's word for how the attempt ended, as logged. SUCCESS says nothing of the exit code.
    case when exit_code >= 0 then exit_code end as exit_code,  -- The command's exit code; above 128 usually a signal.
    coalesce(exceeded, case when result = 'SANDBOX_EXHAUSTION' then 'disk' end)
        as exhausted,  -- The resources whose limits the attempt went over, such as memory, with commas between.
    cores_requested,  -- Cores that the task asked for.
    memory_requested_mb,  -- Memory that the task asked for.
    disk_requested_mb,  -- Disk that the task asked for.
    gpus_requested,  -- GPUs that the task asked for.
    cores_allocated,  -- Cores that the manager set aside for the attempt; 0 for a function call.
    memory_allocated_mb,  -- Memory that the manager set aside for the attempt.
    disk_allocated_mb,  -- Disk that the manager set aside for the attempt.
    gpus_allocated,  -- GPUs that the manager set aside for the attempt.
    coalesce(nullif(cores_allocated, 0), nullif(cores_requested, 0), 1)
        as cores_held,  -- Cores that the attempt occupied: those allocated, else those asked for, else 1.
    cores_used,  -- Cores that the attempt used on average; NULL unless the run was monitored.
    memory_used_mb,  -- Most memory that the attempt used; NULL unless the run was monitored.
    disk_used_mb,  -- Most disk that the attempt used; NULL unless the run was monitored.
    cpu_s,  -- Processor time that the attempt used; NULL unless the run was monitored.
    not is_library and dispatched_at < coalesce(first_result_at, 'infinity')
        as is_first_on_worker  -- Whether the task was dispatched before its worker had finished any.
from int_attempt_ends as attempt_ends
inner join (select run_id, last_seen_at from int_task_logs) using (run_id)
left join (select distinct run_id, true as has_libraries from int_libraries) using (run_id)
left join int_graph_facts using (run_id, task_id)
