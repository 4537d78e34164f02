-- Logs that are a catalog run by their counters: the log was opened late, or the run's records are lean.
-- Each of the run's records must lie between the log's rows on either side of it, in every counter.
-- One row per log, for matches that are unique both ways.
with logs as (
    select run_key as log_key, time_when_started, started_at, first_at, last_at
    from stg_keys
    where is_log and run_key not in (select log_key from stg_start_matches)
),

unmatched_runs as (
    select
        status_key,
        min(time_when_started) as time_when_started,
        min(started_at) as started_at,
        max(last_at) as last_at
    from stg_keys
    where not is_log and status_key not in (select status_key from stg_start_matches)
    group by status_key
),

overlapping as materialized (
    select log_key, status_key, runs.started_at, logs.first_at
    from logs
    inner join unmatched_runs as runs
        on runs.started_at <= logs.started_at and runs.last_at >= logs.first_at
    where coalesce(
        logs.time_when_started = runs.time_when_started,
        logs.time_when_started // 1000000 = epoch_us(runs.started_at) // 1000000,
        true
    )
),

readings as materialized (
    select
        status_key,
        epoch_us(observed_at) as clock_us,
        time_send + time_receive + time_status_msgs + time_internal + time_polling + time_application as age_us,
        tasks_done,
        [
            tasks_done, tasks_submitted, tasks_dispatched, workers_joined, bytes_sent, bytes_received,
            time_workers_execute, time_send, time_receive, time_status_msgs, time_internal, time_polling,
            time_application
        ] as counters
    from stored_records
    inner join (
        select run_key, status_key from stg_keys
        where status_key in (select unnest([log_key, status_key]) from overlapping)
    ) using (run_key)
),

-- A log's time buckets say when its manager started, less the share of time that they miss.
candidates as (
    select log_key, overlapping.status_key
    from overlapping
    inner join (
        select status_key as log_key, min(clock_us - coalesce(age_us, 0)) as start_us from readings group by all
    ) using (log_key)
    where start_us - epoch_us(started_at) <= 300e6 + 0.1 * (epoch_us(first_at) - start_us)
),

-- The manager's age orders both sources exactly. Without it there are two clocks, which may differ a little.
log_rows as (
    select status_key as log_key, unnest([false, true]) as by_age, unnest([clock_us, age_us]) as at_us, counters
    from readings
    where status_key in (select log_key from candidates)
),

records as (
    select
        log_key,
        status_key,
        age_us is not null as by_age,
        coalesce(age_us - 1, clock_us - 5000000) as from_us,
        coalesce(age_us + 1, clock_us + 5000000) as to_us,
        -- A manager that has only just started looks like any other.
        tasks_done > 0 or age_us > 10e6 as is_telling,
        counters
    from candidates
    inner join readings using (status_key)
),

compared as (
    select
        records.log_key,
        records.status_key,
        is_telling and earlier.counters is not null and later.counters is not null as is_evidence,
        list_bool_or(list_transform(
            list_zip(earlier.counters, records.counters, later.counters), lambda c: c[1] > c[2] or c[2] > c[3]
        )) as disagrees
    from records
    asof left join log_rows as earlier
        on records.log_key = earlier.log_key and records.by_age = earlier.by_age and records.from_us >= earlier.at_us
    asof left join log_rows as later
        on records.log_key = later.log_key and records.by_age = later.by_age and records.to_us <= later.at_us
)

select log_key, status_key
from compared
group by log_key, status_key
having bool_or(is_evidence) and bool_or(disagrees) is not true
qualify count(*) over (partition by log_key) = 1 and count(*) over (partition by status_key) = 1
