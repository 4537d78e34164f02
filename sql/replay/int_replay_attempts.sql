-- The user's attempts, with times in seconds from the run's first dispatch. One row per attempt.
-- incremental: run_id
-- requires: attempts
with own as not materialized (
    from attempts semi join changed_runs using (run_id) where not is_library
),

setbacks as (
    from own where outcome = 'retried' or exhausted is not null
),

-- TaskVine sends nothing for 15 s to a worker that has handed a task back. The replay charges that to the attempt.
pauses as (
    select setbacks.run_id, setbacks.task_id, setbacks.attempt, 15 as pause_s
    from setbacks
    asof inner join (from own semi join setbacks using (run_id, worker_number)) as next
        on
            setbacks.run_id = next.run_id
            and setbacks.worker_number = next.worker_number
            and setbacks.ended_at <= next.dispatched_at
    semi join (from int_task_totals where system = 'taskvine') as totals on setbacks.run_id = totals.run_id
    where seconds_between(setbacks.ended_at, next.dispatched_at) >= pause_s
),

-- A result occupies the manager until the application has dealt with it.
handovers as (
    select run_id, task_id, attempts as attempt, seconds_between(ended_at, returned_at) + application_s as handover_s
    from tasks
    inner join int_replay_applications using (run_id)
),

superseded as (
    select run_id, task_id, attempt - 1 as attempt, true as is_superseded from own where attempt > 1
)

select
    run_id,
    row_number() over (partition by run_id order by dispatched_at, task_id, attempt) - 1 as position,
    task_id,
    attempt,
    worker_number,
    is_function_call,
    is_first_on_worker,
    outcome in ('succeeded', 'failed') and is_superseded is null as is_result,
    seconds_between(first_dispatch_at, coalesce(queued_at, first_dispatch_at)) as queued_s,
    seconds_between(first_dispatch_at, dispatched_at) as dispatched_s,
    seconds_between(first_dispatch_at, started_at) as started_s,
    coalesce(seconds_between(first_dispatch_at, finished_at), dispatched_s + held_s) + coalesce(pause_s, 0) as finished_s,
    seconds_between(first_dispatch_at, ended_at) + coalesce(pause_s, handover_s, 0) as ended_s,  -- NULL while it is unfinished.
    -- An attempt with half of a worker's memory keeps half of its cores from others.
    greatest(
        cores_held,
        least(1, greatest(quotient(memory_allocated_mb, memory_mb), quotient(disk_allocated_mb, disk_mb), 0)) * cores,
        0.01
    )::double as size  -- The cores that it takes out of the pool.
from own
inner join (select run_id, first_dispatch_at from int_task_totals where last_result_at is not null) using (run_id)
left join (select run_id, worker_number, cores, memory_mb, disk_mb from workers) using (run_id, worker_number)
left join superseded using (run_id, task_id, attempt)
left join handovers using (run_id, task_id, attempt)
left join pauses using (run_id, task_id, attempt)
