-- Spans with what their gauges lack: the tasks that a log did not sample, with what they held, less the libraries.
-- Between the bounds on those tasks it takes the point that agrees with the run's execute time. One row per run and span.
-- materialized: view
with spans as materialized (
    select
        *,
        coalesce(tasks_on_workers, tasks_running) as placed,
        coalesce(at_most(libraries * span_s, placed), 0) as library_s
    from int_counted_spans
),

rates as (
    select
        run_id,
        least(1, greatest(0, quotient(
            sum(time_workers_execute) - sum(millionths(placed + unsampled_task_s - library_s)),
            sum(millionths(doubtful_task_s))
        ))) as doubt_share,
        quotient(
            sum(millionths(columns('^(workers_(connected|busy)|(cores|memory|disk)_(total|inuse))$'))),
            sum(millionths(placed))
        ) as "\1_per_task"
    from spans
    where kind = 'seen'
    group by run_id
    having bool_or(unsampled_task_s != 0 or doubtful_task_s != 0)
),

added as (
    select
        *,
        coalesce(unsampled_task_s + doubt_share * doubtful_task_s, 0) as task_s,
        -- A log may be silent about the first workers until a result comes.
        if(workers_connected = 0, task_s, 0) as joined_task_s
    from spans
    left join rates using (run_id)
)

select
    * exclude (placed, unsampled_task_s, doubtful_task_s, doubt_share, task_s, joined_task_s),
    task_s - library_s as more_tasks,
    coalesce(joined_task_s * workers_connected_per_task, 0) as more_workers_connected,
    coalesce(joined_task_s * cores_total_per_task, 0) as more_cores_total,
    coalesce(joined_task_s * memory_total_per_task, 0) as more_memory_total,
    coalesce(joined_task_s * disk_total_per_task, 0) as more_disk_total,
    at_most(task_s * workers_busy_per_task, workers_connected + more_workers_connected - workers_busy) as more_workers_busy,
    at_most(task_s * cores_inuse_per_task, cores_total + more_cores_total - cores_inuse) as more_cores_inuse,
    at_most(task_s * memory_inuse_per_task, memory_total + more_memory_total - memory_inuse) as more_memory_inuse,
    at_most(task_s * disk_inuse_per_task, disk_total + more_disk_total - disk_inuse) as more_disk_inuse
from added
