-- What came of tasks and workers in each span that a transactions log covers. A log that has ended covers all later
-- spans too, since nothing more can happen. One row per run and such span.
-- incremental: run_id
-- requires: int_task_readings
with spans as (
    select run_id, begins_us, ends_us as at_us
    from int_span_gauges
    inner join int_task_totals using (run_id)
    semi join changed_runs using (run_id)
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
    run_id,
    begins_us,
    columns('^task_log_.*') - lag(columns('^task_log_.*'), 1, 0) over (partition by run_id order by begins_us) as "\0"
from spans
asof inner join levels using (run_id, at_us)
