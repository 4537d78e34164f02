-- Each pass of a task from the queue through a worker and back, as the log tells it. A pass may lack any part: the
-- log may open late, and a task may be cancelled in the queue. One row per pass.
-- incremental: run_id
-- requires: int_transactions_copies
with bounds as materialized (
    from int_pass_bounds
),

-- Position 0 is that of a pass that began before the log did.
lines as not materialized (
    select events.* exclude (position), events.position as line_position, coalesce(from_position, 0) as position
    from int_task_events as events
    left join bounds
        on events.run_id = bounds.run_id
        and events.task_id = bounds.task_id
        and events.position >= from_position
        and events.position < until_position
),

queuings as (
    select
        run_id,
        position,
        logged_at as queued_at,
        category,
        cores as cores_requested,
        memory_mb as memory_requested_mb,
        disk_mb as disk_requested_mb,
        gpus as gpus_requested
    from int_task_events
    where event = 'WAITING'
),

dispatches as (
    select
        lines.run_id,
        position,
        line_position as dispatch_position,
        logged_at as dispatched_at,
        worker as worker_name,
        worker_number,
        cores as cores_allocated,
        memory_mb as memory_allocated_mb,
        disk_mb as disk_allocated_mb,
        gpus as gpus_allocated,
        send_us
    from lines
    left join int_worker_names as names
        on lines.run_id = names.run_id and worker = name and logged_at >= from_at and logged_at < until_at
    where event = 'RUNNING'
),

endings as (
    select
        run_id,
        task_id,
        position,
        min(case when event = 'WAITING_RETRIEVAL' then logged_at end) as reported_at,
        min(case when result is not null then logged_at end) as retrieved_at,
        min(case when event = 'DONE' then logged_at end) as returned_at,
        arg_min(result, line_position) as result,
        arg_min(exit_code, line_position) as exit_code,
        any_value(exceeded) as exceeded,
        min(cores) as cores_used,
        min(memory_mb) as memory_used_mb,
        min(disk_mb) as disk_used_mb,
        min(cpu_s) as cpu_s,
        min(send_us) as send_us,
        min(worker_started_at) as worker_started_at,
        min(worker_finished_at) as worker_finished_at
    from lines
    where event in ('WAITING_RETRIEVAL', 'RETRIEVED', 'DONE', 'CANCELLED')
    group by run_id, task_id, position
),

passes as (
    select run_id, task_id, from_position as position, attempt, opened_at, next_pass_at, is_try_repeated from bounds
    union all by name
    select run_id, task_id, 0 as position, 0 as attempt, min(opened_at) as next_pass_at
    from endings
    left join bounds using (run_id, task_id)
    where position = 0
    group by run_id, task_id
)

select
    passes.*,
    queuings.* exclude (run_id, position),
    dispatches.* exclude (run_id, position, send_us),
    endings.* exclude (run_id, task_id, position, send_us),
    coalesce(dispatches.send_us, endings.send_us) as send_us
from passes
left join queuings using (run_id, position)
left join dispatches using (run_id, position)
left join endings using (run_id, task_id, position)
