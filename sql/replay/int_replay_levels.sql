-- The pool of each run, from its first dispatch to its last result. One row per run and change in the pool.
-- incremental: run_id
-- requires: attempts
with own as not materialized (
    from int_replay_workers semi join changed_runs using (run_id)
),

-- A worker whose first task was ready when it came, and was not sent at once, could not take work until then.
arrivals as (
    select run_id, if(ready_s <= joined_s, greatest(joined_s, sending_s), joined_s) as at_s, offered, is_lost
    from own
    left join (select run_id, position as first_position, ready_s, sending_s from int_replay_steps)
        using (run_id, first_position)
),

backlogs as (
    select
        run_id,
        seconds_between(first_dispatch_at, observed_at) as from_s,
        seconds_between(first_dispatch_at, until_at) as until_s
    from int_task_readings
    semi join changed_runs using (run_id)
    inner join (select run_id, first_dispatch_at from int_task_totals) using (run_id)
    where tasks_ready > 0
),

-- A worker that leaves when no task waits would have stayed in a slower run, so it is kept until one next does.
departures as (
    select own.run_id, greatest(left_s, from_s) as at_s, -offered as offered, is_lost
    from own
    asof inner join backlogs on own.run_id = backlogs.run_id and own.left_s < backlogs.until_s
),

ends as (
    select run_id, seconds_between(first_dispatch_at, last_result_at) as end_s from int_task_totals
)

select
    run_id,
    at_s,
    lead(at_s, 1, end_s) over so_far as until_s,
    round(sum(sum(offered)) over so_far, 6) as cores,
    round(sum(sum(if(is_lost, 0, offered))) over so_far, 6) as lasting_cores,  -- Of workers that were never lost.
    round(sum(sum(if(is_lost and offered < 0, -offered, 0))) over so_far, 6) as cores_lost  -- So far.
from (from arrivals union all by name from departures)
inner join ends using (run_id)
where at_s < end_s
group by run_id, at_s, end_s
window so_far as (partition by run_id order by at_s)
