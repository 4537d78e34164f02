-- Logs that are a catalog run by their counters: the log was opened late, or the run's records are lean.
-- Counters only rise, so the log's earlier rows must not exceed a record of the run, nor its later rows fall short.
-- One row per log, for matches that are unique both ways.
-- requires: int_counter_candidates
with limits as (
    select
        5_000_000 as clocks_differ_us,
        -- A manager that has only just started looks like any other.
        10_000_000 as telling_age_us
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
    from int_aged_records
    inner join (select *, unnest(status_keys) as run_key from int_counter_candidates) using (run_key)
    cross join limits
    where clock_us <= last_us + clocks_differ_us
    group by log_key, status_key
),

-- The manager's age orders both sources exactly. Without it there are two clocks, which may differ by seconds.
differences as (
    select
        log_key,
        status_key,
        probe.clock_us as probe_us,
        coalesce(age_us - probe.age_us, clock_us - probe.clock_us) as later_us,
        case when age_us - probe.age_us is null then clocks_differ_us else 0 end as slack_us,
        probe.tasks_done > 0 or probe.age_us > telling_age_us as is_telling,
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
    from int_aged_records
    inner join probes on run_key = log_key
    cross join limits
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
