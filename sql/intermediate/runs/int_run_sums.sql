-- Each run's counters, as the sums of their increases, and its manager's time while there was work. One row per run.
-- materialized: view
with spans as (
    select
        *,
        busy_us + time_polling + if(is_startup_credit(time_application, span_s, done_so_far), 0, time_application)
            as timed_us,
        kind = 'seen' and timed_us is not null and (
            coalesce(tasks_on_workers, tasks_running) > 0 or tasks_done > 0 or (tasks_waiting > 0 and done_so_far > 0)
        ) as is_at_work
    from int_spans
    semi join changed_runs using (run_id)
)

select
    run_id,
    try_cast(sum(columns(span_increases())) as bigint),
    try_cast(sum(tasks_done - tasks_returned) as bigint) as done_but_not_tasks,
    arg_max(libraries_at_start, (ends_at, kind = 'last')) as libraries_at_end,
    share_of(sum(busy_us) filter (is_at_work), sum(timed_us) filter (is_at_work)) as busy_share_at_work
from spans
group by run_id
