-- How far a candidate run's counters are from what a transactions log had counted at the same times: its dispatches,
-- or its results where a record is lean, and its workers. One row per log and candidate with records in the log's time.
-- requires: int_transactions_candidates
with limits as (
    select 4 as first_probes, 12 as other_probes, 5_000_000 as clocks_differ_us
),

open_pairs as (
    select log_key, run_id, epoch_us(last_at) as last_us, has_end
    from int_transactions_candidates
    inner join int_transactions_keys using (log_key)
    where not is_settled and run_key = log_key
),

-- A performance log has the same clock. A catalog record was sent at about its time, or at its manager's age.
dated as (
    select
        run_id,
        case when format = 'performance_log' then 0 else clocks_differ_us end as slack_us,
        clock_us + coalesce(clock_ahead_us, 0) as own_clock_us,
        case when slack_us > 0 then coalesce(time_when_started, epoch_us(started_at)) + age_us end as aged_us,
        greatest(own_clock_us, aged_us) as likeliest_us,
        least(own_clock_us, aged_us) - slack_us as earliest_us,
        likeliest_us + slack_us as latest_us,
        case when tasks_dispatched is null then 'RETRIEVED' else 'RUNNING' end as task_event,
        coalesce(tasks_dispatched, tasks_done) as tasks,
        workers_joined
    from int_aged_records
    inner join (from int_record_runs semi join open_pairs using (run_id)) using (run_key)
    inner join (select run_key, clock_ahead_us from int_keys where not is_of_category) using (run_key)
    cross join limits
    -- The first records with tasks, which even a log cut short covers, and an even choice that every build repeats.
    qualify row_number() over (partition by run_id order by tasks = 0, clock_us, tasks) <= first_probes
        or row_number() over (partition by run_id order by md5_number(clock_us::text), tasks) <= other_probes
),

probes as (
    select
        log_key,
        run_id,
        earliest_us,
        likeliest_us,
        -- What a log that has not ended would have counted after its last line is unknown.
        case when has_end or latest_us <= last_us then latest_us end as latest_us,
        tasks > 0 as is_telling,
        unnest([task_event, 'CONNECTION']) as event,
        unnest([tasks, workers_joined]) as claimed
    from dated
    inner join open_pairs using (run_id)
    where earliest_us <= last_us
),

-- Each copy of the log counts for itself, and the fullest is believed.
counted as (
    select run_key as log_key, event, at_us, max(so_far) as so_far
    from (
        select
            run_key,
            event,
            epoch_us(logged_at) as at_us,
            row_number() over (partition by run_key, event, path, member order by line) as so_far
        from (
            select run_key, path, member, line, logged_at, event from stored_task_events
            union all by name
            select run_key, path, member, line, logged_at, event from stored_worker_events where worker != '(null)'
        )
        where run_key in (select log_key from open_pairs) and event in ('RUNNING', 'RETRIEVED', 'CONNECTION')
    )
    group by all
)

select
    probes.log_key,
    run_id,
    bool_or(is_telling) as has_evidence,
    max(greatest(coalesce(early.so_far, 0) - claimed, 0)) as log_ahead_by,
    max(case when latest_us is not null then greatest(claimed - coalesce(late.so_far, 0), 0) else 0 end)
        as log_behind_by,
    avg(abs(coalesce(likely.so_far, 0) - claimed)) as mean_difference
from probes
asof left join counted as early
    on probes.log_key = early.log_key and probes.event = early.event and earliest_us > early.at_us
asof left join counted as late
    on probes.log_key = late.log_key and probes.event = late.event and latest_us >= late.at_us
asof left join counted as likely
    on probes.log_key = likely.log_key and probes.event = likely.event and likeliest_us >= likely.at_us
group by probes.log_key, run_id
