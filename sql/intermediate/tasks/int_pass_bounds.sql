-- Where each pass of a task begins and ends in the log. It begins at a queued line, or at a dispatch that has none.
-- One row per pass.
-- materialized: view
with openers as (
    select
        run_id,
        task_id,
        position,
        logged_at,
        try_number,
        event = 'WAITING' as is_queued,
        -- A queued line belongs to the dispatch that follows it.
        count(*) filter (not is_queued) over by_task + is_queued::int as attempt
    from int_task_events
    where event in ('WAITING', 'RUNNING')
    window by_task as (partition by run_id, task_id order by position rows unbounded preceding)
    qualify is_queued or not lag(is_queued, 1, false) over by_task
)

select
    run_id,
    task_id,
    attempt::int as attempt,
    position as from_position,
    coalesce(lead(position) over by_task, 1::bigint << 62) as until_position,
    logged_at as opened_at,
    lead(logged_at) over by_task as next_pass_at,
    -- TaskVine does not count a try that the worker handed back.
    lead(try_number) over by_task = try_number as is_try_repeated
from openers
window by_task as (partition by run_id, task_id order by position)
