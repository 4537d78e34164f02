-- The task numbers that are libraries. A SENT line alone does not tell: in early 2024 each function call has one too,
-- but before its RUNNING line, where a library's comes after. One row per library on a worker.
-- incremental: run_id
-- requires: int_transactions_copies
with mentions as (
    select
        run_id,
        task_id,
        arg_min(worker, position) as worker_name,
        min(logged_at) as first_at,
        min(position) filter (event = 'LIBRARY_SENT') as sent_position,
        min(logged_at) filter (event = 'LIBRARY_STARTED') as started_at,
        min(logged_at) filter (event = 'LIBRARY_FAILURE') as failed_at,
        bool_or(result is not null) as has_exited
    from int_task_events
    where starts_with(event, 'LIBRARY') or result = 'LIBRARY_EXIT'
    group by run_id, task_id
),

as_tasks as (
    select run_id, task_id, min(dispatch_position) as dispatch_position, min(worker_number) as worker_number
    from int_passes
    semi join mentions using (run_id, task_id)
    group by run_id, task_id
)

select
    mentions.run_id,
    mentions.task_id,
    coalesce(as_tasks.worker_number, names.worker_number) as worker_number,
    started_at,
    failed_at
from mentions
left join as_tasks using (run_id, task_id)
left join int_worker_names as names
    on mentions.run_id = names.run_id
    and worker_name = names.name
    and first_at >= names.from_at
    and first_at < names.until_at
where started_at is not null
    or failed_at is not null
    or has_exited
    or sent_position > dispatch_position
    -- In early 2023 a library had no task lines.
    or (sent_position is not null and as_tasks.task_id is null)
