-- Each run's life, cut into spans that begin and end at readings. A gauge is its integral, in gauge-seconds, and
-- `backlog_*` the part of that in which tasks waited. A counter is its increase. Libraries are not among the tasks.
-- `kind` is before (the first reading), seen, gap, or last (the last reading, of no length). One row per run and span.
-- incremental: run_id
with spans as (
    select *, quotient(backlog_s, span_s) as backlog_share from int_span_corrections
)

select
    run_id,
    greatest(make_timestamp(begins_us), born_at) as begins_at,
    make_timestamp(ends_us) as ends_at,
    seconds_between(begins_at, ends_at) as span_s,
    kind,
    is_full,
    snapshots,
    step,
    make_timestamp(stretch_us) as stretch_at,  -- When the run was first heard, or first again after its last gap.
    corrected(workers_connected, more_workers_connected) as workers_connected,
    corrected(workers_busy, more_workers_busy) as workers_busy,
    corrected(workers_idle, more_workers_connected - more_workers_busy) as workers_idle,
    corrected(tasks_on_workers, more_tasks) as tasks_on_workers,
    corrected(tasks_running, more_tasks) as tasks_running,
    corrected(cores_total, more_cores_total) as cores_total,
    at_most(corrected(cores_inuse, more_cores_inuse), corrected(cores_total, more_cores_total)) as cores_inuse,
    corrected(memory_total, more_memory_total) as memory_total,
    at_most(corrected(memory_inuse, more_memory_inuse), corrected(memory_total, more_memory_total)) as memory_inuse,
    corrected(disk_total, more_disk_total) as disk_total,
    at_most(corrected(disk_inuse, more_disk_inuse), corrected(disk_total, more_disk_total)) as disk_inuse,
    gpus_total,
    at_most(gpus_inuse, gpus_total) as gpus_inuse,
    case when kind = 'seen' and is_full then library_s end as libraries,
    workers_able, tasks_waiting, tasks_with_results, inuse_cache,
    capacity_tasks, capacity_weighted, capacity_instantaneous,
    backlog_s,
    backlog_workers_connected, backlog_cores_total, backlog_memory_total, backlog_gpus_total,
    at_most(backlog_gpus_inuse, backlog_gpus_total) as backlog_gpus_inuse,
    corrected(backlog_workers_busy, more_workers_busy * backlog_share) as backlog_workers_busy,
    corrected(backlog_tasks_on_workers, more_tasks * backlog_share) as backlog_tasks_on_workers,
    corrected(backlog_tasks_running, more_tasks * backlog_share) as backlog_tasks_running,
    at_most(corrected(backlog_cores_inuse, more_cores_inuse * backlog_share), backlog_cores_total)
        as backlog_cores_inuse,
    at_most(corrected(backlog_memory_inuse, more_memory_inuse * backlog_share), backlog_memory_total)
        as backlog_memory_inuse,
    peak_tasks_waiting, peak_gpus_total, peak_gpus_inuse,
    peak_of(peak_workers_connected, workers_connected, more_workers_connected, span_s) as peak_workers_connected,
    peak_of(peak_tasks_running - spans.libraries, tasks_running, more_tasks, span_s) as peak_tasks_running,
    peak_of(peak_cores_total, cores_total, more_cores_total, span_s) as peak_cores_total,
    peak_of(peak_cores_inuse, cores_inuse, more_cores_inuse, span_s) as peak_cores_inuse,
    make_timestamp(first_dispatch_us) as first_dispatch_at,
    make_timestamp(last_result_us) as last_result_at,
    done_so_far,
    faults,  -- What was wrong with the counters where the span begins.
    spans.libraries as libraries_at_start,
    columns(span_counters()),
    time_send::double + time_receive + time_status_msgs + coalesce(time_internal, 0) as busy_us,
    coalesce(task_log_returned, tasks_returned) as tasks_returned,
    coalesce(task_log_succeeded, tasks_succeeded) as tasks_succeeded,
    coalesce(task_log_unsuccessful, tasks_unsuccessful) as tasks_unsuccessful,
    coalesce(task_log_departed, workers_departed) as workers_departed,
    coalesce(task_log_execute_us, time_workers_execute) as execute_us,
    coalesce(task_log_good_us, time_workers_execute_good) as good_us
from spans
left join int_task_increases using (run_number, begins_us, has_length)
inner join (select run_id, run_number, born_at from int_run_numbers) using (run_number)
