-- Transactions logs that are a run known from records. Managers can start within a millisecond of each other, so the
-- counters must agree too. One row per log, where the log and the run are each other's best match.
-- requires: int_transactions_candidates
with limits as (
    -- A damaged line may have swallowed a block of the disk.
    select 50 as events_per_damaged_line
),

judged as (
    select
        *,
        coalesce(log_ahead_by, 0) as ahead_by,
        greatest(log_behind_by - lines_skipped * events_per_damaged_line, 0) as behind_by,
        -- A manager may count an event a moment before or after it logs it.
        greatest(ahead_by, behind_by) <= is_soon::int as agrees,
        coalesce(mean_difference, 'infinity'::double) as difference,
        (not is_settled, ahead_by + behind_by, not is_at_once, difference, not shares_folder, apart_us, log_key, run_id)
            as doubt
    from int_transactions_candidates
    inner join (select log_key, lines_skipped from int_transactions_keys where run_key = log_key) using (log_key)
    left join int_transactions_checks using (log_key, run_id)
    cross join limits
)

select log_key, run_id
from judged
where is_settled or (agrees and (is_at_once or has_evidence))
qualify doubt = min(doubt) over (partition by log_key) and doubt = min(doubt) over (partition by run_id)
