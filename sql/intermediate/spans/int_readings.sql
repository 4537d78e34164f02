-- The states through which each run passed, by the finest evidence and within what is possible. One row per reading of
-- a transactions log, and per snapshot from a time that no such log covers.
-- materialized: view
with task_logs as (
    select run_id, started_at as opened_at, last_seen_at as closed_at from int_task_totals
),

readings as (
    select
        run_id,
        observed_at,
        format,
        is_full,
        columns(span_gauges()),
        columns(span_counters()),
        coalesce(tasks_on_workers, tasks_running) as tasks_counted_on_workers,
        tasks_waiting::double + tasks_counted_on_workers as tasks_unfinished
    from changed_snapshots
    left join task_logs using (run_id)
    where (observed_at between opened_at and closed_at) is not true
    union all by name
    select
        run_id,
        observed_at,
        'transactions_log' as format,
        true as is_full,
        columns(span_gauges()),
        columns(span_counters()),
        ceil(tasks_on_workers)::bigint as tasks_counted_on_workers
    from int_task_run_readings
    semi join changed_runs using (run_id)
),

-- Task groups are sent to a worker all at once and allocated many times its cores, but run one after another.
shared as (
    select
        *,
        case when cores_inuse > cores_total and cores_total > 0 then
            cores_total * least(1, quotient(nullif(workers_busy, 0), workers_connected)) / cores_inuse
        end as running_share
    from readings
)

select * replace (
    coalesce(tasks_on_workers * running_share, tasks_on_workers) as tasks_on_workers,
    at_most(tasks_running, tasks_on_workers * running_share) as tasks_running,
    coalesce(cores_inuse * running_share, cores_inuse) as cores_inuse,
    coalesce(gpus_inuse * running_share, gpus_inuse) as gpus_inuse,
    coalesce(memory_inuse * running_share, memory_inuse) as memory_inuse,
    coalesce(disk_inuse * running_share, disk_inuse) as disk_inuse
)
from shared
