-- Nothing waits, and most of the connected cores or GPUs are not allocated.
-- incremental: run_id
select
    run_id,
    if(
        idle_core_hours >= threshold('idle_workers.warning_core_hours')
        or idle_gpu_hours >= threshold('idle_workers.warning_gpu_hours'),
        'warning',
        'note'
    ) as severity,
    'advice' as concern,
    'Workers are idle' as title,
    concat_ws(
        ' ',
        format('{}, nothing waited and tasks held {}.', extent, coalesce(
            nullif(concat_ws(
                ' and ',
                readable_share(cores_allocated) || ' of ' || readable_count(mean_cores, 'core'),
                readable_share(gpus_allocated) || ' of ' || readable_count(mean_gpus, 'GPU')
            ), ''),
            readable_number(mean_busy_workers) || ' of ' || readable_count(mean_workers, 'worker')
        )),
        format(
            'That left {} core-hours{} idle.',
            readable_number(idle_core_hours),
            coalesce(' and ' || readable_number(idle_gpu_hours) || ' GPU-hours', '')
        )
    ) as evidence,
    format(
        'Submit more tasks at once if there are any. Otherwise start fewer workers, or let spare ones go sooner with '
        || 'a lower `--timeout`; in {}, lower `--min-workers` too, or it replaces them.',
        option_for(system, 'work_queue_factory', 'vine_factory')
    ) as advice,
    idle_task_hours as hours_lost,
    'idleness' as lost_to,
    case when gpus_allocated < threshold('allocation.low') then 'gpus' when mean_cores > 0 then 'cores' else 'workers' end
        as chart,
    case when duration_s is not null then columns(['episode_start_at', 'episode_end_at']) end as "\0"
from run_situations
semi join changed_runs using (run_id)
inner join (select run_id, system from run_totals) using (run_id)
where situation = 'idle' and is_held
