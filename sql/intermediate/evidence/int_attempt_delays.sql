-- The time that a cause added to an attempt, for the replay to take away again. A cause that adds up to little of
-- its run is left out. One row per run, cause and attempt.
-- incremental: run_id
-- requires: attempts
with delays as (
    select run_id, 'slow_staging' as cause, task_id, attempt, delay_s from int_staging_waits
    union all by name
    select run_id, 'slow_staging' as cause, task_id, attempt, delay_s from int_cold_starts
    union all by name
    select run_id, 'slow_host' as cause, task_id, attempt, delay_s from int_slow_host_attempts
    union all by name
    select run_id, 'stragglers' as cause, task_id, attempt, delay_s from int_stragglers
    union all by name
    -- A task's inputs are sent just before it is dispatched.
    select resent.run_id, 'input_resent' as cause, resent.task_id, attempt, duration_s as delay_s
    from int_resent_inputs as resent
    asof inner join attempts
        on resent.run_id = attempts.run_id and resent.task_id = attempts.task_id and resent.ended_at <= dispatched_at
)

select run_id, cause, task_id, attempt, sum(millionths(delay_s)) / 1e6 as delay_s
from delays
semi join changed_runs using (run_id)
inner join (
    select run_id, seconds_between(first_dispatch_at, last_seen_at) as working_s from int_task_totals
) using (run_id)
group by run_id, cause, task_id, attempt, working_s
qualify
    cause = 'input_resent'
    or sum(sum(millionths(delay_s))) over (partition by run_id, cause) / 1e6 >= threshold('cost.note') * working_s
