-- Splitting a run's spans into days loses nothing, adds nothing and makes nothing negative.
-- incremental: run_id
with by_span as (
    select run_id, sum(tasks_done) as tasks, sum(int_spans.execute_us) as execute_us, sum(bytes_sent) as sent
    from int_spans
    semi join changed_runs using (run_id)
    anti join (select run_id from run_totals where is_foreman) using (run_id)
    group by run_id
),

by_day as (
    select
        run_id,
        sum(tasks_done) as daily_tasks,
        sum(task_hours) * 3.6e9 as daily_execute_us,
        sum(bytes_sent) as daily_sent,
        min(least(tasks_done, task_hours, core_hours_allocated, core_hours_idle, bytes_sent)) as smallest
    from usage_daily
    semi join changed_runs using (run_id)
    group by run_id
)

select *
from by_span
full join by_day using (run_id)
where
    by_span.run_id is null
    or by_day.run_id is null
    or smallest < 0
    -- A count that rounds past the largest integer is NULL in `usage_daily`.
    or (tasks < 9e18 and abs(daily_tasks - tasks) > 1e-9 * tasks)
    or abs(daily_execute_us - execute_us) > 1e-9 * execute_us
    or (sent < 9e18 and abs(daily_sent - sent) > 1e-9 * sent)
