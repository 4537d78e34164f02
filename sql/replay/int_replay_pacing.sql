-- How the application paced its submissions, judged by its rounds: the tasks submitted between two results.
-- One row per run with at least five rounds after its first result.
-- incremental: run_id
-- requires: attempts
with rounds as (
    select
        run_id,
        results_before,
        -- Tasks submitted and not yet back, before and after the round.
        sum(count(*)) over so_far - results_before as out_after,
        out_after - count(*) as out_before,
        min(queued_s) - min(last_result_s) as late_s,
        -- Too late to be an answer to the result, both by itself and for the time until the next round's result.
        late_s >= greatest(0.2, 0.1 * (lead(min(last_result_s)) over so_far - min(last_result_s))) as is_late
    from int_replay_steps
    semi join changed_runs using (run_id)
    where attempt = 1
    group by run_id, results_before
    window so_far as (partition by run_id order by results_before)
)

select
    run_id,
    -- An application with a limit tops the queue up to it again and again. One with stages lets the queue run dry.
    case
        when avg((out_after >= 0.9 * top and (out_before > 0 or top = 1))::int) >= 0.8 then top::bigint
    end as queue_limit,
    -- An application that answers results does so at once. One that submits by the clock falls anywhere between them.
    queue_limit is null and avg((out_before > 0 and is_late)::int) >= 0.5 as is_by_the_clock
from (select *, max(out_after) over (partition by run_id) as top from rounds)
where results_before > 0
group by run_id, top
having count(*) >= 5
