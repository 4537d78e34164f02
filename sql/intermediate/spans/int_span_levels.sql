-- The manager's counters where each span begins, and where the run does, at 0. A level that is not known is NULL.
-- One row per run and such time.
-- materialized: once
with starts as (
    select run_id, make_timestamp(begins_us) as observed_at
    from int_span_gauges
    inner join int_run_numbers using (run_number)
),

readings as (
    select
        run_id,
        epoch_us(observed_at) as at_us,
        max(columns(span_counters() || ['tasks_unfinished', 'tasks_with_results', 'workers_connected', 'cores_inuse'])),
        max(tasks_counted_on_workers) as tasks_on_workers
    from int_readings
    semi join starts using (run_id, observed_at)
    group by run_id, observed_at
)

select
    run_number,
    at_us,
    system = 'taskvine' as is_taskvine,
    log_snapshots > 0 as has_log,
    case
        when at_us = start_us then 0
        -- A catalog whose clock is ahead seems to hear old news after the log has ended.
        when at_us <= epoch_us(log_ends_at) or (tasks_done < log_tasks_done) is not true then columns(span_counters())
    end as "\0",
    case when tasks_submitted is not null then tasks_unfinished end as tasks_unfinished,
    tasks_on_workers,
    tasks_with_results,
    workers_connected,
    cores_inuse,
    case
        when at_us = start_us then 0
        -- A log may open late, and then only its time buckets tell the age.
        when has_log and time_polling is null then longest_run_s()
        else greatest(at_us - start_us, time_polling::double + time_send + time_receive + time_application) / 1e6
    end as age_s
from (from readings union all by name select run_id, start_us as at_us from int_run_numbers)
inner join int_run_numbers using (run_id)
