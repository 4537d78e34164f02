-- For each run with a performance log, what a task comes with on average, and the point between the two bounds on its
-- unsampled tasks that agrees with its execute time. One row per such run.
-- materialized: view
select
    run_number,
    least(1, greatest(0, quotient(
        sum(time_workers_execute)
        - sum(millionths(placed + coalesce(unsampled_task_s, 0) - least(libraries * span_s, placed))),
        sum(millionths(doubtful_task_s))
    ))) as doubt_share,
    quotient(
        sum(millionths(columns('^(workers_(connected|busy)|(cores|memory|disk)_(total|inuse))$'))),
        sum(millionths(placed))
    ) as "\1_per_task"
from (select *, coalesce(tasks_on_workers, tasks_running) as placed from int_counted_spans)
semi join (from int_run_numbers where log_snapshots > 0) using (run_number)
where kind = 'seen'
group by run_number
