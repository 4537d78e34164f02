-- How attempts would have gone without a cause of delay. A run is replayed once for each cause that it has here.
-- One row per run, cause and attempt that it changes.
-- incremental: run_id
-- requires: attempts
with steps as not materialized (
    from int_replay_steps semi join changed_runs using (run_id)
),

-- A delay comes off the manager's time if the manager was sending, else off the worker's.
shortened as (
    select
        run_id,
        cause,
        position,
        if(cause = 'input_resent', least(delay_s, steps.send_s), 0) as off_send_s,
        least(delay_s - off_send_s, if(cause = 'slow_staging', steps.cold_s, 0)) as off_cold_s,
        least(delay_s - off_send_s - off_cold_s, steps.hold_s) as off_hold_s,
        steps.cold_s - off_cold_s as cold_s,
        steps.hold_s - off_hold_s as hold_s,
        steps.send_s - off_send_s as send_s,
        receive_s,
        size
    from steps
    inner join int_attempt_delays using (run_id, task_id, attempt)
),

packed as (
    select run_id, 'over_allocated' as cause, position, cold_s, hold_s, send_s, receive_s, size / packing as size
    from steps
    inner join (select run_id, task_id, attempt, category from attempts) using (run_id, task_id, attempt)
    inner join (select run_id, category, packing from int_over_allocations) using (run_id, category)
),

wasted as (
    select
        run_id,
        case
            when outcome = 'lost' then 'workers_lost'
            when (run_id, task_id) in (select (run_id, task_id) from attempts where exhausted is not null)
                then 'resource_exhaustion'
            when is_handed_back then 'redispatch_loop'
        end as cause,
        position,
        0 as cold_s, 0 as hold_s, 0 as send_s, 0 as receive_s, 0 as size
    from steps
    inner join attempts using (run_id, task_id, attempt)
    where not is_result and outcome in ('lost', 'retried', 'failed')
),

-- A manager that was busy for under a fifth of the run is not worth a replay.
unburdened as (
    select run_id, 'manager_saturated' as cause, position, cold_s, hold_s, 0 as send_s, 0 as receive_s, size
    from steps
    semi join (from int_replay_runs where manager_s >= 0.2 * end_s) using (run_id)
)

select run_id, cause, position, cold_s, hold_s, send_s, receive_s, size
from (from shortened union all by name from packed union all by name from wasted union all by name from unburdened)
where cause is not null
