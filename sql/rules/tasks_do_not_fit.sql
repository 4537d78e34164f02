-- Tasks wait and workers are connected, yet nothing is dispatched.
with judged as (
    select
        *,
        is_held or ongoing_s >= threshold('held.ongoing_s') as is_lasting,
        -- One instant may fall between two short tasks, or in the application's time.
        duration_s is not null or tasks_done = 0 or (
            mean_task_s >= threshold('tasks_too_short.task_s')
            and polling_share >= threshold('room_to_scale.polling_share')
        ) as is_telling,
        -- A sparse log may show no worker in any row, but its counters know of those that were sent away unused.
        tasks_dispatched = 0 and tasks_unfinished > 0 and greatest(workers_released, workers_idled_out) > 0
        and polling_s >= threshold('held.min_s') as was_never_placed,
        nullif(workers_connected, 0) as connected,
        if(tasks_on_workers = 0 and connected > 0, nullif(tasks_waiting, 0), null) as unplaced
    from run_totals
    left join (select * from run_situations where situation = 'nothing_placed') using (run_id)
)

select
    run_id,
    'critical' as severity,
    'Tasks do not fit the workers' as title,
    concat_ws(
        ' ',
        coalesce(
            format(
                '{}, {} waited beside {} and none was dispatched.',
                extent, readable_count(mean_waiting, 'task'), readable_count(mean_workers, 'worker')
            ),
            format(
                '{} joined in {}, yet none of {} was dispatched.',
                readable_count(workers_joined, 'worker'), readable_duration(wall_s),
                readable_count(tasks_unfinished, 'task')
            )
        ),
        -- TaskVine does not report its largest worker, so the average one stands in.
        shortfall(tasks_total_cores / unplaced, coalesce(cores_largest, cores_total / connected), 'cores'),
        shortfall(tasks_total_memory / unplaced, coalesce(memory_largest, memory_total / connected), 'MB of memory'),
        shortfall(tasks_total_disk / unplaced, coalesce(disk_largest, disk_total / connected), 'MB of disk'),
        shortfall(tasks_total_gpus / unplaced, coalesce(gpus_largest, gpus_total / connected), 'GPUs')
    ) as evidence,
    'Start larger workers (`--cores`, `--memory`, `--disk`, `--gpus`), or lower what the tasks ask for. '
    || 'If they do fit, check that the workers have any `--feature` that the tasks require.' as advice,
    idle_task_hours as hours_lost,
    'idleness' as lost_to
from judged
where (is_lasting and is_telling) or was_never_placed
