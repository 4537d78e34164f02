-- The catalog runs that an unmatched performance log could be: those under way with it that started about when its time
-- buckets imply. One row per log and candidate.
with limits as (
    select
        -- The buckets miss some of a manager's time, so they imply a start that is late by a share of its age.
        120_000_000 as late_us,
        0.1 as untimed_share,
        32 as max_candidates
),

unmatched as (
    from int_managers where manager_key not in (select unnest([log_key, status_key]) from int_start_matches)
),

overlapping as materialized (
    select
        logs.manager_key as log_key,
        runs.manager_key as status_key,
        runs.run_keys as status_keys,
        runs.started_us,
        logs.first_us,
        logs.last_us
    from (from unmatched where is_log) as logs
    inner join (from unmatched where not is_log) as runs
        on runs.started_us <= logs.started_us and runs.last_us >= logs.first_us
    where coalesce(
        logs.time_when_started = runs.time_when_started,
        logs.time_when_started // 1_000_000 = runs.started_us // 1_000_000,
        true
    )
),

log_starts as (
    select run_key as log_key, min(clock_us - coalesce(age_us, 0)) as implied_us
    from int_aged_records
    where run_key in (select log_key from overlapping)
    group by run_key
)

select log_key, status_key, status_keys, last_us
from overlapping
inner join log_starts using (log_key)
cross join limits
where implied_us - started_us <= late_us + untimed_share * (first_us - implied_us)
qualify row_number() over (partition by log_key order by abs(implied_us - started_us), status_key) <= max_candidates
