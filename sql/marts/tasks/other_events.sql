-- The lines of transactions logs that are not about a task's progress, a worker's stay or a file: the manager's start
-- and end, category limits, the application's own notes, and events that queuescope does not know. One row per line.
-- incremental: run_id
-- requires: stored_other_events
with events as (
    from changed_other_events
),

shares as (
    from int_log_shares
)

select
    run_id,  -- The run.
    logged_at,  -- When the manager wrote the line.
    subject,  -- The line's first word, such as MANAGER, CATEGORY or APPLICATION.
    text  -- The rest of the line.
from once_each(events, shares)
