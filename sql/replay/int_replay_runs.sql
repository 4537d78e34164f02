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
),

-- How many tasks the application had out, before and after each round of submissions.
rounds as (
    select
        run_id,
        results_before,
        sum(count(*)) over (partition by run_id order by results_before) - results_before as out_after,
        out_after - count(*) as out_before
    from int_replay_steps
    semi join changed_runs using (run_id)
    where attempt = 1
    group by run_id, results_before
),

-- An application with a limit tops the queue up to it again and again. One with stages lets the queue run dry.
limits as (
    select run_id, top as queue_limit
    from (select *, max(out_after) over (partition by run_id) as top from rounds)
    where results_before > 0
    group by run_id, top
    having count(*) >= 5 and avg((out_after >= 0.9 * top and (out_before > 0 or top = 1))::int) >= 0.8
)

select
    run_id,
    attempts,
    end_s,
    usual_cores,
    greatest(1, round(round(usual_cores / size, 6)))::bigint as slots,  -- The tasks that the usual pool has room for.
    manager_s,
    longest_s,
    queue_limit::bigint as queue_limit
from pools
inner join work using (run_id)
left join limits using (run_id)
