-- Who ran each run, and its last gauges before any shutdown. One row per run.
-- materialized: view
with states as (
    select * from int_milestones semi join changed_runs using (run_id)
    union all by name
    -- What a transactions log says counts only where no snapshot says otherwise.
    select
        run_id,
        0 as position,
        true as is_full,
        false as is_shutdown,
        try_cast(arg_max(columns(lambda name: name in gauge_fields()), (workers_connected > 0, observed_at)) as bigint)
    from int_task_readings
    semi join changed_runs using (run_id)
    group by run_id
)

select
    run_id,
    arg_max(columns(['project', 'owner', 'version', 'port', 'working_dir', 'my_manager']), position),
    -- A manager asked directly may know itself by another name than the catalog does.
    arg_max(columns(['name', 'address']), (not is_direct, position)),
    arg_max(is_shutdown, position) as is_shut_down,
    arg_max(try(tasks_waiting + coalesce(tasks_on_workers, tasks_running)), position) as waiting_or_on_workers,
    arg_max(columns(list_filter(counter_fields(), lambda name: name not in span_counters())), position),
    arg_max(columns(gauge_fields()), (not is_shutdown, position)),
    -- One instant's figures. After a shutdown, the workers' tasks would look lost and their cores idle.
    arg_max(
        struct_pack(
            unaccounted := try(tasks_dispatched - tasks_done - tasks_on_workers - coalesce(tasks_cancelled, 0)),
            tasks_dispatched, workers_busy, workers_connected,
            cores_inuse, cores_total, memory_inuse, memory_total, disk_inuse, disk_total, gpus_inuse, gpus_total
        ),
        position
    ) filter (is_full and not is_shutdown) as working
from states
group by run_id
