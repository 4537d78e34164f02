-- What came of tasks and workers in each span that a transactions log covers. A log that has ended covers all later
-- spans too, since nothing more can happen. One row per run and such span.
-- materialized: view
with spans as (
    select run_id, run_number, begins_us, ends_us as at_us
    from int_span_gauges
    inner join (select run_id, run_number from int_run_numbers) using (run_number)
    inner join int_task_totals using (run_id)
    where ends_us > begins_us and begins_us >= epoch_us(started_at) and (ends_us <= epoch_us(last_seen_at) or has_ended)
),

levels as (
    select
        run_id,
        epoch_us(observed_at) as at_us,
        tasks_done as task_log_returned,
        tasks_successful as task_log_succeeded,
        tasks_failed as task_log_unsuccessful,
        workers_lost as task_log_departed,
        time_workers_execute as task_log_execute_us,
        time_workers_execute_good as task_log_good_us
    from int_task_readings
    semi join changed_runs using (run_id)
)

select
    run_number,
    begins_us,
    true as has_length,
    greatest(0, columns('^task_log_.*') - lag(columns('^task_log_.*'), 1, 0) over in_order) as "\0"
from spans
asof inner join levels using (run_id, at_us)
window in_order as (partition by run_number order by begins_us)
