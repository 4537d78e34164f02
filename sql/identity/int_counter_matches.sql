-- Logs that are a catalog run by their counters: the log was opened late, or the run's records are lean.
-- Counters only rise, so the log's earlier rows must not exceed a record of the run, nor its later rows fall short.
-- One row per log, for matches that are unique both ways.
with unmatched as (
    select
        status_key,
        bool_or(is_log) as is_log,
        min(time_when_started) as time_when_started,
        epoch_us(min(started_at)) as started_us,
        epoch_us(min(first_at)) as first_us,
        epoch_us(max(last_at)) as last_us
    from int_keys
    where status_key not in (select unnest([log_key, status_key]) from int_start_matches)
    group by status_key
),

overlapping as materialized (
    select logs.status_key as log_key, runs.status_key, runs.started_us, logs.first_us, logs.last_us
    from (from unmatched where is_log) as logs
    inner join (from unmatched where not is_log) as runs
        on runs.started_us <= logs.started_us and runs.last_us >= logs.first_us
    where coalesce(
        logs.time_when_started = runs.time_when_started,
        logs.time_when_started // 1000000 = runs.started_us // 1000000,
        true
    )
),

-- Scanned three times and never kept, so that memory does not grow with the logs.
readings as not materialized (
    select
        *,
        epoch_us(observed_at) as clock_us,
        time_send + time_receive + time_status_msgs + time_internal + time_polling + time_application as age_us
    from stored_records
),

-- A log's time buckets say when its manager started, less the share of time that they miss.
log_starts as (
    select run_key as log_key, min(clock_us - coalesce(age_us, 0)) as implied_us
    from readings
    where run_key in (select log_key from overlapping)
    group by run_key
),

candidates as materialized (
    select log_key, status_key, last_us
    from overlapping
    inner join log_starts using (log_key)
    where implied_us - started_us <= 120e6 + 0.1 * (first_us - implied_us)
    qualify row_number() over (partition by log_key order by abs(implied_us - started_us), status_key) <= 32
),

-- The run's last few records before the log ends, when two runs have had the longest to drift apart.
probes as materialized (
    select
        log_key,
        status_key,
        unnest(max(struct_pack(
            clock_us, age_us, tasks_done, tasks_submitted, tasks_dispatched, workers_joined, bytes_sent,
            time_workers_execute, time_send, time_receive, time_status_msgs, time_polling
        ), 4)) as probe
    from readings
    inner join (select log_key, status_key, last_us, run_key from candidates inner join int_keys using (status_key))
        using (run_key)
    where clock_us <= last_us + 5000000
    group by log_key, status_key
),

-- The manager's age orders both sources exactly. Without it there are two clocks, which may differ by seconds.
differences as (
    select
        log_key,
        status_key,
        probe.clock_us as probe_us,
        coalesce(age_us - probe.age_us, clock_us - probe.clock_us) as later_us,
        case when age_us - probe.age_us is null then 5000000 else 0 end as slack_us,
        -- A manager that has only just started looks like any other.
        probe.tasks_done > 0 or probe.age_us > 10e6 as is_telling,
        [
            tasks_done - probe.tasks_done,
            tasks_submitted - probe.tasks_submitted,
            tasks_dispatched - probe.tasks_dispatched,
            workers_joined - probe.workers_joined,
            bytes_sent - probe.bytes_sent,
            time_workers_execute - probe.time_workers_execute,
            time_send - probe.time_send,
            time_receive - probe.time_receive,
            time_status_msgs - probe.time_status_msgs,
            time_polling - probe.time_polling
        ] as rises
    from readings
    inner join probes on run_key = log_key
),

verdicts as (
    select
        log_key,
        status_key,
        bool_or(is_telling) and min(later_us) <= 0 and max(later_us) >= 0 as is_evidence,
        bool_or(
            (later_us < -slack_us and list_max(rises) > 0) or (later_us > slack_us and list_min(rises) < 0)
        ) as disagrees
    from differences
    group by log_key, status_key, probe_us
)

select log_key, status_key
from verdicts
group by log_key, status_key
having bool_or(is_evidence) and bool_or(disagrees) is not true
qualify count(*) over (partition by log_key) = 1 and count(*) over (partition by status_key) = 1
