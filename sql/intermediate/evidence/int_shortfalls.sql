-- Waiting tasks that are seen to be too large for every worker. Tasks that ran in the end did fit, so only those
-- still waiting at the last sighting count. One row per run, with its firmest evidence.
-- incremental: run_id
with totals as (
    select
        *,
        if(tasks_on_workers = 0, nullif(tasks_waiting, 0), null) as unplaced,
        format('the manager counts none of its {} as large enough', readable_count(workers_connected, 'worker'))
            as none_able
    from run_totals
    semi join changed_runs using (run_id)
    where tasks_unfinished > 0 and wall_s >= threshold('held.min_s')
),

never_dispatched as (
    select
        run_id, category, count(*) as tasks,
        coalesce(
            shortfall(min(cores_requested), max(most_cores), 'cores'),
            shortfall(min(memory_requested_mb), max(most_memory_mb), 'MB of memory'),
            shortfall(min(disk_requested_mb), max(most_disk_mb), 'MB of disk')
        ) as reason
    from tasks
    semi join totals using (run_id)
    inner join (
        select run_id, max(cores) as most_cores, max(memory_mb) as most_memory_mb, max(disk_mb) as most_disk_mb
        from workers
        semi join totals using (run_id)
        group by run_id
    ) using (run_id)
    where
        outcome = 'unfinished' and attempts = 0 and most_cores > 0
        and (cores_requested > most_cores or memory_requested_mb > most_memory_mb or disk_requested_mb > most_disk_mb)
    group by run_id, category
),

shortfalls as (
    select *, 1 as firmness, false as needs_standstill from never_dispatched
    union all by name
    select
        run_id, category, categories.tasks_waiting as tasks, 2 as firmness,
        -- A category that has run before may only lack the one large worker that it once had.
        categories.tasks_succeeded > 0 as needs_standstill,
        coalesce(
            shortfall(try_cast(max_cores as double), cores_largest, 'cores'),
            shortfall(try_cast(max_memory as double), memory_largest, 'MB of memory'),
            none_able
        ) as reason
    from categories
    inner join totals using (run_id)
    where
        categories.workers_able = 0 and categories.tasks_waiting > 0 and workers_connected > 0 and cores_total > 0
        and coalesce(categories.tasks_on_workers, categories.tasks_running, 0) = 0
    union all by name
    select
        run_id, tasks_unfinished as tasks, 3 as firmness, true as needs_standstill,
        -- TaskVine does not report its largest worker, so the average one stands in.
        coalesce(
            shortfall(tasks_total_cores / unplaced, coalesce(cores_largest, cores_total / workers_connected), 'cores'),
            shortfall(
                tasks_total_memory / unplaced, coalesce(memory_largest, memory_total / workers_connected), 'MB of memory'
            ),
            shortfall(tasks_total_disk / unplaced, coalesce(disk_largest, disk_total / workers_connected), 'MB of disk'),
            shortfall(tasks_total_gpus / unplaced, coalesce(gpus_largest, gpus_total / workers_connected), 'GPUs'),
            case when workers_able = 0 then none_able end
        ) as reason
    from totals
    where workers_connected > 0 and cores_total > 0
)

select run_id, category, tasks, reason, needs_standstill
from shortfalls
where reason is not null
qualify row_number() over (partition by run_id order by firmness, needs_standstill, tasks desc, category) = 1
