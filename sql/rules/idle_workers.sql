-- Nothing waits, and most of the connected cores or GPUs are not allocated.
select
    run_id,
    if(
        idle_core_hours >= threshold('idle_workers.warning_core_hours')
        or idle_gpu_hours >= threshold('idle_workers.warning_gpu_hours'),
        'warning',
        'note'
    ) as severity,
    'Workers are idle' as title,
    concat_ws(
        ' ',
        format('{}, nothing waited and tasks held {}.', extent, concat_ws(
            ' and ',
            readable_share(cores_allocated) || ' of ' || readable_count(mean_cores, 'core'),
            readable_share(gpus_allocated) || ' of ' || readable_count(mean_gpus, 'GPU')
        )),
        format(
            'That left {} core-hours{} idle.',
            readable_number(idle_core_hours), coalesce(' and ' || readable_number(idle_gpu_hours) || ' GPU-hours', '')
        )
    ) as evidence,
    format(
        'Let spare workers go sooner with a lower `--timeout`. '
        || 'In {}, lower `--min-workers` and set `--tasks-per-worker`.',
        option_for(system, 'work_queue_factory', 'vine_factory')
    ) as advice,
    idle_task_hours as hours_lost,
    'idleness' as lost_to
from run_situations
inner join (select run_id, system from run_totals) using (run_id)
where situation = 'idle' and is_held
