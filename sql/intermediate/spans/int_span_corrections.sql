-- Spans with what their gauges lack: the tasks that a log did not sample, with what they held, less the libraries.
-- One row per run and span.
-- materialized: view
with added as (
    select
        *,
        coalesce(at_most(libraries * span_s, coalesce(tasks_on_workers, tasks_running)), 0) as library_s,
        unsampled_task_s + doubt_share * doubtful_task_s as task_s,
        -- A log may be silent about the first workers until a result comes.
        if(workers_connected = 0, task_s, 0) as joined_task_s
    from int_counted_spans
    left join int_log_rates using (run_number)
)

select
    *,
    coalesce(task_s, 0) - library_s as more_tasks,
    coalesce(joined_task_s * workers_connected_per_task, 0) as more_workers_connected,
    coalesce(joined_task_s * cores_total_per_task, 0) as more_cores_total,
    coalesce(joined_task_s * memory_total_per_task, 0) as more_memory_total,
    coalesce(joined_task_s * disk_total_per_task, 0) as more_disk_total,
    at_most(task_s * workers_busy_per_task, workers_connected + more_workers_connected - workers_busy)
        as more_workers_busy,
    at_most(task_s * cores_inuse_per_task, cores_total + more_cores_total - cores_inuse) as more_cores_inuse,
    at_most(task_s * memory_inuse_per_task, memory_total + more_memory_total - memory_inuse) as more_memory_inuse,
    at_most(task_s * disk_inuse_per_task, disk_total + more_disk_total - disk_inuse) as more_disk_inuse
from added
