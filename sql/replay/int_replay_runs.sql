-- The runs that can be replayed, with the usual size of their pools. One row per run.
-- incremental: run_id
-- requires: attempts
with shares as (
    select
        run_id,
        cores,
        max(until_s) over (partition by run_id) as end_s,
        sum(cores * (until_s - at_s)) over (partition by run_id order by cores)
        / sum(cores * (until_s - at_s)) over (partition by run_id) as share_up_to
    from int_replay_levels
    semi join changed_runs using (run_id)
    where cores > 0
),

-- Half of the pool's core time passed at this size or below.
pools as (
    select run_id, end_s, min(cores) as usual_cores from shares where round(share_up_to, 9) >= 0.5 group by run_id, end_s
),

work as (
    select
        run_id,
        count(*) as attempts,
        coalesce(weighted_avg(size, cold_s + hold_s), avg(size)) as size,
        round(sum(send_s + receive_s), 6) as manager_s,
        max(cold_s + hold_s) filter (is_result) as longest_s
    from int_replay_steps
    semi join changed_runs using (run_id)
    group by run_id
    having sum(cold_s + hold_s) > 0
)

select
    run_id,
    attempts,
    end_s,
    usual_cores,
    least(greatest(1, round(round(usual_cores / size, 6))), 1e9)::bigint as slots,  -- The tasks that the usual pool has room for.
    manager_s,
    longest_s,
    queue_limit,
    coalesce(is_by_the_clock, false) as is_by_the_clock
from pools
inner join work using (run_id)
left join int_replay_pacing using (run_id)
