-- Each pass of a task from the queue through a worker and back, as the log tells it. A pass may lack any part: the
-- log may open late, and a task may be cancelled in the queue. One row per pass.
-- incremental: run_id
-- requires: int_transactions_copies
with bounds as materialized (
    from int_pass_bounds
),

passes as (
    select
        events.run_id,
        events.task_id,
        coalesce(attempt, 0) as attempt,
        from_position is null as began_unseen,
        min(position) as position,
        min(next_pass_at) as next_pass_at,
        bool_or(is_try_repeated) as is_try_repeated,
        min(logged_at) as first_at,
        any_value(category) as category,
        any_value(worker) as worker_name,
        min(logged_at) filter (event = 'WAITING') as queued_at,
        min(logged_at) filter (event = 'RUNNING') as dispatched_at,
        min(position) filter (event = 'RUNNING') as dispatch_position,
        min(logged_at) filter (event = 'WAITING_RETRIEVAL') as reported_at,
        min(logged_at) filter (result is not null) as retrieved_at,
        min(logged_at) filter (event = 'DONE') as returned_at,
        arg_min(result, position) as result,
        arg_min(exit_code, position) as exit_code,
        any_value(exceeded) as exceeded,
        min(cores) filter (event = 'WAITING') as cores_requested,
        min(memory_mb) filter (event = 'WAITING') as memory_requested_mb,
        min(disk_mb) filter (event = 'WAITING') as disk_requested_mb,
        min(gpus) filter (event = 'WAITING') as gpus_requested,
        min(cores) filter (event = 'RUNNING') as cores_allocated,
        min(memory_mb) filter (event = 'RUNNING') as memory_allocated_mb,
        min(disk_mb) filter (event = 'RUNNING') as disk_allocated_mb,
        min(gpus) filter (event = 'RUNNING') as gpus_allocated,
        min(cores) filter (event = 'RETRIEVED') as cores_used,
        min(memory_mb) filter (event = 'RETRIEVED') as memory_used_mb,
        min(disk_mb) filter (event = 'RETRIEVED') as disk_used_mb,
        min(cpu_s) as cpu_s,
        arg_min(send_us, position) as send_us,
        min(worker_started_at) as worker_started_at,
        min(worker_finished_at) as worker_finished_at
    from int_task_events as events
    left join bounds
        on events.run_id = bounds.run_id
        and events.task_id = bounds.task_id
        and position >= from_position
        and position < until_position
    where not starts_with(event, 'LIBRARY')
    group by events.run_id, events.task_id, from_position, attempt
)

select
    passes.* exclude (began_unseen) replace (
        case when began_unseen then first_seen.began_at else passes.next_pass_at end as next_pass_at
    ),
    names.worker_number
from passes
left join (select run_id, task_id, began_at from bounds where is_first) as first_seen using (run_id, task_id)
left join int_worker_names as names
    on passes.run_id = names.run_id
    and worker_name = names.name
    and dispatched_at >= names.from_at
    and dispatched_at < names.until_at
