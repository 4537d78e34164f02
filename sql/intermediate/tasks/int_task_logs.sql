-- The time that a run's transactions log covers, and the even steps in which its gauges are read. One row per run.
-- incremental: run_id
-- requires: int_transactions_copies
with limits as (
    select 2000 as max_steps
)

select
    run_id,
    case when bool_or(is_taskvine) then 'taskvine' else 'work_queue' end as system,
    min(copies.first_at - to_microseconds(clock_ahead_us)) as started_at,
    max(last_at - to_microseconds(clock_ahead_us)) as last_seen_at,
    bool_or(has_end) as has_ended,
    epoch_us(started_at) as first_us,
    epoch_us(last_seen_at) as last_us,
    (last_us - first_us) // any_value(max_steps) + 1 as step_us
from int_transactions_copies as copies
inner join int_run_keys using (run_key)
semi join changed_runs using (run_id)
cross join limits
group by run_id
