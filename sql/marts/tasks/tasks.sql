-- Each task that the transactions log tells of, dispatched or not, and how it ended. Libraries are left out.
-- One row per task.
-- incremental: run_id
-- requires: int_transactions_copies
with passes as (
    select run_id, task_id, int_passes.* exclude (run_id, task_id)
    from int_passes
    semi join changed_runs using (run_id)
    anti join int_libraries using (run_id, task_id)
),

histories as (
    select
        run_id,
        task_id,
        arg_min(category, position) as category,
        count(dispatched_at) as attempts,
        arg_min_null(queued_at, position) as submitted_at,
        min(dispatched_at) as first_dispatched_at,
        arg_max(cores_requested, position) as cores_requested,
        arg_max(memory_requested_mb, position) as memory_requested_mb,
        arg_max(disk_requested_mb, position) as disk_requested_mb,
        arg_max(gpus_requested, position) as gpus_requested
    from passes
    group by run_id, task_id
),

last_passes as (
    select run_id, task_id, result, exit_code, retrieved_at, returned_at from passes where next_pass_at is null
),

last_attempts as (
    select run_id, task_id, attempt as attempts, is_recovery, run_s, host, host_label
    from attempts
    semi join changed_runs using (run_id)
)

select
    run_id,  -- The run.
    task_id,  -- The task's number in its run.
    category,  -- The task's category; NULL if the log opened after the task was queued.
    coalesce(is_recovery, false)
        as is_recovery,  -- Whether the task graph shows the task remaking a lost temporary file.
    attempts,  -- Times that the task was dispatched.
    coalesce(outcome_of(result, exit_code), 'unfinished') as outcome,  -- succeeded, failed, cancelled or unfinished.
    result,  -- The manager's word for how the task ended, as logged. SUCCESS says nothing of the exit code.
    case when exit_code >= 0 then exit_code end as exit_code,  -- The command's exit code; above 128 usually a signal.
    submitted_at,  -- When the task first entered the queue; NULL if that was before the log opened.
    first_dispatched_at,  -- When the task was first sent to a worker.
    retrieved_at as ended_at,  -- When the manager had the task's final result; NULL while it is unfinished.
    returned_at,  -- When the manager handed the task back to the application.
    run_s,  -- Run time of the task's last attempt.
    host,  -- Address of the machine that ran the task's last attempt.
    host_label,  -- Short name of the machine that ran the task's last attempt.
    cores_requested,  -- Cores that the task last asked for.
    memory_requested_mb,  -- Memory that the task last asked for.
    disk_requested_mb,  -- Disk that the task last asked for.
    gpus_requested  -- GPUs that the task last asked for.
from histories
inner join last_passes using (run_id, task_id)
left join last_attempts using (run_id, task_id, attempts)
