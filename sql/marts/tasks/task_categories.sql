-- What became of each category's tasks, by the transactions log. The spread of run times is that of the successes, or
-- of the failures if nothing succeeded. Libraries are left out. One row per run and category.
-- incremental: run_id
-- requires: tasks
with of_tasks as (
    select
        run_id,
        category,
        count(*) as tasks,
        count(*) filter (outcome = 'succeeded') as tasks_succeeded,
        count(*) filter (outcome = 'failed') as tasks_failed,
        count(*) filter (outcome = 'cancelled') as tasks_cancelled,
        count(*) filter (outcome = 'unfinished') as tasks_unfinished,
        median(cores_requested) as cores_requested,
        median(memory_requested_mb) as memory_requested_mb,
        median(disk_requested_mb) as disk_requested_mb
    from tasks
    semi join changed_runs using (run_id)
    group by run_id, category
),

of_attempts as (
    select
        run_id,
        category,
        count(*) as attempts,
        count(*) filter (outcome = 'lost') as lost,
        count(*) filter (outcome = 'retried') as retried,
        commonest(case when outcome = 'failed' then exit_code end) as exit_code,
        commonest(case when outcome = 'failed' then result end) as result,
        sum(run_s) as total_run_s,
        coalesce(avg(run_s) filter (outcome = 'succeeded'), avg(run_s) filter (outcome = 'failed')) as mean_run_s,
        coalesce(
            quantile_cont(run_s, [0, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 1]) filter (outcome = 'succeeded'),
            quantile_cont(run_s, [0, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 1]) filter (outcome = 'failed')
        ) as spread,
        median(staging_s) as median_staging_s,
        median(queue_s) as median_queue_s,
        median(cores_allocated) as cores_allocated,
        median(memory_allocated_mb) as memory_allocated_mb,
        median(disk_allocated_mb) as disk_allocated_mb,
        count(cpu_s) as measured,
        avg(cores_used) as mean_cores_used,
        max(cores_used) as max_cores_used,
        max(memory_used_mb) as max_memory_used_mb,
        max(disk_used_mb) as max_disk_used_mb
    from attempts
    semi join changed_runs using (run_id)
    where not is_library
    group by run_id, category
)

select
    of_tasks.run_id,  -- The run.
    of_tasks.category,  -- The category; NULL for tasks that were queued before the log opened.
    tasks,  -- Tasks in the category.
    tasks_succeeded,  -- Tasks that ended with the result SUCCESS and exit code 0.
    tasks_failed,  -- Tasks that ended with another result or exit code, and were not cancelled.
    tasks_cancelled,  -- Tasks that the application withdrew.
    tasks_unfinished,  -- Tasks with no final result by the end of the log.
    coalesce(attempts, 0) as attempts,  -- Dispatches of the category's tasks.
    coalesce(lost, 0) as attempts_lost,  -- Attempts whose worker left.
    coalesce(retried, 0) as attempts_retried,  -- Attempts that went back to the queue with no result logged.
    quotient(tasks_failed, tasks_succeeded + tasks_failed) as failure_rate,  -- Failed / (succeeded + failed) tasks.
    exit_code as commonest_exit_code,  -- The exit code that most failed attempts had.
    result as commonest_result,  -- The result that most failed attempts had.
    total_run_s as run_s,  -- Run time of all attempts, whatever their outcome.
    mean_run_s,  -- Mean run time of a success, or of a failure if nothing succeeded.
    spread[1] as min_run_s,  -- Shortest run time of a success, or of a failure if nothing succeeded.
    spread[2] as p10_run_s,  -- 10th percentile of the run times of successes, or else of failures.
    spread[3] as p25_run_s,  -- 25th percentile of the run times of successes, or else of failures.
    spread[4] as median_run_s,  -- Median run time of a success, or of a failure if nothing succeeded.
    spread[5] as p75_run_s,  -- 75th percentile of the run times of successes, or else of failures.
    spread[6] as p90_run_s,  -- 90th percentile of the run times of successes, or else of failures.
    spread[7] as p95_run_s,  -- 95th percentile of the run times of successes, or else of failures.
    spread[8] as max_run_s,  -- Longest run time of a success, or of a failure if nothing succeeded.
    median_staging_s,  -- Median wait of an attempt on its worker before it started.
    median_queue_s,  -- Median wait of an attempt in the queue.
    cores_requested,  -- Median of the cores that a task asked for.
    memory_requested_mb,  -- Median of the memory that a task asked for.
    disk_requested_mb,  -- Median of the disk that a task asked for.
    cores_allocated,  -- Median of the cores set aside for an attempt.
    memory_allocated_mb,  -- Median of the memory set aside for an attempt.
    disk_allocated_mb,  -- Median of the disk set aside for an attempt.
    coalesce(measured, 0) as attempts_measured,  -- Attempts whose use of resources a monitor measured.
    mean_cores_used,  -- Mean of the cores that a measured attempt used.
    max_cores_used,  -- Most cores that a measured attempt used on average.
    max_memory_used_mb,  -- Most memory that a measured attempt used.
    max_disk_used_mb  -- Most disk that a measured attempt used.
from of_tasks
left join of_attempts
    on of_tasks.run_id = of_attempts.run_id and of_tasks.category is not distinct from of_attempts.category
