-- What `queuescope compare` sets side by side: the work that a run did, its pool, and its time to the last result in
-- six parts that add up to `finish_s`. The middle four share out `runs.work_s` as the pool's cores spent it.
-- One row per run.
-- materialized: view
with peaks as (
    select
        run_id,
        nullif(max(peak_cores_total), 0) as peak_cores,
        max(peak_workers_connected) as peak_workers,
        round(max(quotient(tasks_waiting + tasks_on_workers, span_s))) as peak_tasks
    from int_spans
    group by run_id
)

select
    run_id,
    label,
    tasks_set,
    task_kinds,
    completion,
    standing,
    shortfall,
    -- Counters tell only how many tasks did run at once, but each worker has room for one if there is a task for it.
    try_cast(
        if(has_task_detail, least(own_concurrency, queue_limit), greatest(own_concurrency, least(peak_workers, peak_tasks)))
        as bigint
    ) as pool_size,  -- Tasks that had room to run at once: on the pool, and within the application's own limit.
    peak_cores,  -- Most cores that were connected at once.
    coalesce(run_totals.startup_s + makespan_s, wall_s) as finish_s,  -- Time from the start to the last result, or to the last record where that is not known.
    makespan_s,
    run_totals.startup_s,
    work_s * staging_share as staging_part_s,  -- Seconds of the run's work phase in which its cores held a task that awaited its start or its retrieval; NULL with counters alone.
    work_s * coalesce(task_share, least(goodput, 1), 1) as task_part_s,  -- Seconds of the run's work phase in which its cores ran tasks that succeeded. With counters alone it includes staging and idle cores.
    work_s * coalesce(failure_share, 1 - least(goodput, 1), 0) as failure_part_s,  -- Seconds of the run's work phase in which its cores ran attempts that failed, were lost or were cancelled.
    work_s * idle_share as idle_part_s,  -- Seconds of the run's work phase in which its cores were connected and held no task; NULL with counters alone.
    run_totals.tail_s
from run_totals
inner join run_labels using (run_id)
inner join int_run_work using (run_id)
left join int_work_shares using (run_id)
left join peaks using (run_id)
left join (select run_id, own_concurrency from run_scaling) using (run_id)
left join (select run_id, queue_limit from int_replay_runs) using (run_id)
