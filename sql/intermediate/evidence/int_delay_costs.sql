-- What each cause of delay came to, and how much sooner the run would have ended without it: by the replay where that
-- matches the run, and else by sharing the delay out over the tasks that ran at once. One row per run and cause.
-- incremental: run_id
-- requires: int_attempt_delays
with delays as (
    select
        run_id,
        cause,
        sum(millionths(delay_s)) / 1e6 as total_delay_s,
        max(delay_s) as longest_delay_s,
        bool_or(outcome = 'unfinished') as is_unfinished,
        min(dispatched_at) as episode_start_at,
        max(coalesce(ended_at, dispatched_at + to_seconds(held_s))) as episode_end_at
    from int_attempt_delays
    semi join changed_runs using (run_id)
    inner join attempts using (run_id, task_id, attempt)
    group by run_id, cause
)

select
    delays.*,
    -- The replay ends with the last result, and so misses a straggler that never brought one.
    case when not (cause = 'stragglers' and is_unfinished) then run_savings.saving_s end as replayed_s,
    coalesce(replayed_s, case cause
        when 'stragglers' then least(longest_delay_s, greatest(tail_s + wrapup_s, total_delay_s / tasks_at_once))
        -- The manager sends to one worker at a time, and the others work on meanwhile.
        when 'input_resent' then total_delay_s * greatest(1 / tasks_at_once, least(1, total_delay_s / makespan_s))
        else (wall_s - startup_s) * least(1, total_delay_s / held_s)
    end) as saving_s,
    replayed_s is null as saving_is_rough
from delays
inner join run_totals using (run_id)
inner join (select run_id, held_s from int_task_totals) using (run_id)
left join run_savings using (run_id, cause)
