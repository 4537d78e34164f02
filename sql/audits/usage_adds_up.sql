-- A run's days in `usage_daily` add up to its own counters, and none is negative.
with sums as (
    select
        run_id,
        sum(tasks_done) as tasks,
        sum(task_hours) as hours,
        sum(bytes_sent) as sent,
        min(least(tasks_done, task_hours, core_hours_allocated, core_hours_idle, bytes_sent)) as smallest
    from usage_daily
    group by run_id
)

select run_id, tasks, tasks_done, hours, time_workers_execute, sent, bytes_sent, smallest
from run_totals
left join sums using (run_id)
where
    not is_foreman
    and (
        sums.run_id is null
        or smallest < 0
        or abs(tasks - tasks_done) > 1e-9 * tasks_done
        or abs(hours * 3.6e9 - time_workers_execute) > 1e-9 * time_workers_execute
        or abs(sent - bytes_sent) > 1e-9 * bytes_sent
    )
