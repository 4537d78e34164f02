-- How much sooner a run would have ended without one cause of delay, by the model of `what_if`. Savings overlap, so
-- they do not add up. One row per run and suspected cause; none where the model misses the run's own time.
-- incremental: run_id
with remedies as (
    select run_id, cause, concurrency, predicted_s from int_replays where cause is not null
    union all by name
    select run_id, 'room_to_scale' as cause, own_concurrency as concurrency, doubled_s as predicted_s from run_scaling
)

select
    run_id,
    cause,  -- The rule that names the cause, or application_limit. For room_to_scale the remedy is twice the workers.
    least(not_below_zero(own_s - predicted_s), measured_s) as saving_s,  -- The model's time for the run as it was, less its time without the cause.
    measured_s - saving_s as without_s  -- The measured time from first dispatch to last result, less saving_s.
from remedies
semi join changed_runs using (run_id)
inner join run_scaling using (run_id)
where is_reliable and concurrency = own_concurrency and (cause != 'application_limit' or queue_limit is not null)
