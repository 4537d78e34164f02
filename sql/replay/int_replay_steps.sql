-- What the replay needs of each attempt: what it waits for, and its time on a worker and with the manager.
-- One row per attempt.
-- incremental: run_id
-- requires: attempts
with own as not materialized (
    from int_replay_attempts semi join changed_runs using (run_id)
),

-- Ties fall in the order of cause and effect.
events as (
    select run_id, unnest([joined_s, left_s]) as at_s, 1 as kind, null::bigint as position, false as is_result
    from int_replay_workers
    semi join changed_runs using (run_id)
    union all by name
    select run_id, ended_s as at_s, 2 as kind, position, is_result from own
    union all by name
    select run_id, queued_s as at_s, 3 as kind, position, false as is_result from own
    union all by name
    select run_id, dispatched_s as at_s, 4 as kind, position, false as is_result from own
),

-- The manager does one thing at a time, so whatever time passed since its last deed went into this one.
swept as (
    select
        run_id,
        position,
        kind,
        max(if(kind = 3, null, at_s)) over earlier as last_deed_s,
        sum(is_result::int) over earlier as results,
        max(if(is_result, at_s, null)) over earlier as last_result_s
    from events
    where at_s is not null
    window earlier as (
        partition by run_id order by at_s, kind, position rows between unbounded preceding and 1 preceding
    )
),

history as (
    select
        run_id,
        position,
        max(last_deed_s) filter (kind = 2) as before_end_s,
        max(results) filter (kind = 3) as results,
        max(last_result_s) filter (kind = 3) as last_result_s,
        max(last_deed_s) filter (kind = 4) as before_dispatch_s
    from swept
    group by run_id, position
),

waits as (
    select run_id, position, max(cleared_s) as cleared_s, max(turn_s) as turn_s
    from int_replay_waits
    semi join changed_runs using (run_id)
    group by run_id, position
),

followed as (
    select distinct run_id, after_position as position, true as is_followed from int_replay_waits where turn_s is not null
),

cold_starts as (
    select run_id, task_id, attempt, delay_s from int_attempt_delays where cause = 'slow_staging'
)

select
    run_id,
    position,
    task_id,
    attempt,
    size,
    is_result,
    queued_s,
    last_result_s,
    if(attempt = 1, coalesce(results, 0), 0)::bigint as results_before,  -- Results that were back when it was submitted.
    not_below_zero(
        queued_s - greatest(if(attempt = 1, last_result_s, null), cleared_s, 0)
    ) as lag_s,  -- From the end of all that it waits for, to its submission.
    not_below_zero(queued_s - coalesce(cleared_s, 0)) as clock_lag_s,  -- The same if it waits for no results.
    least(greatest(queued_s, cleared_s), dispatched_s) as ready_s,
    greatest(before_dispatch_s, ready_s) as sending_s,
    dispatched_s - sending_s as send_s,  -- Manager time before it starts.
    least(
        if(is_first_on_worker and turn_s is null, coalesce(delay_s, 0), 0), finished_s - dispatched_s
    ) as cold_s,  -- The part of its time that any first task on a worker would have taken.
    finished_s - coalesce(turn_s, dispatched_s) - cold_s as hold_s,  -- The rest of its time on the worker.
    -- The next task of a group does not wait for the manager to fetch this one.
    if(
        is_followed, 0, coalesce(not_below_zero(ended_s - greatest(before_end_s, finished_s)), 0)
    ) as receive_s  -- Manager time after it ends.
from own
inner join history using (run_id, position)
left join waits using (run_id, position)
left join followed using (run_id, position)
left join cold_starts using (run_id, task_id, attempt)
