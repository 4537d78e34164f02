-- A performance log shows many rounds of tasks, and hardly ever a task waiting. With a transactions log,
-- serial_work sees the limit itself.
-- incremental: run_id
select
    run_id,
    'note' as severity,
    'advice' as concern,
    'The application keeps the queue short' as title,
    format(
        'Its {:,} tasks ran about {:,} at a time, and for {} of the time observed no other waited.',
        tasks, own_concurrency, readable_share(1 - backlog_share)
    ) as evidence,
    'More workers alone will not help. Unless its tasks need each other''s results, raise the application''s own limit '
    || '(in Makeflow, `-J`), and then add workers.' as advice,
    'tasks' as chart
from int_scaling_inputs
semi join changed_runs using (run_id)
inner join (select run_id, backlog_share from run_activity) using (run_id)
-- Snapshots a minute apart can miss a queue that fills and drains.
semi join (select run_id from run_totals where log_snapshots > 0 and not has_task_detail) using (run_id)
where
    had_short_queue and tasks >= threshold('short_queue.rounds') * own_concurrency and final_limit = 'order'
    and measured_s >= threshold('short_queue.min_s')
