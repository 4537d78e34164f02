-- The lines about tasks and libraries, each once however many copies of the log there are. One row per line.
-- materialized: view
with events as (
    from changed_task_events
),

shares as (
    from int_log_shares
)

from once_each(events, shares)
