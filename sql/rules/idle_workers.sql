-- Nothing waits, and most of the connected cores or GPUs are not allocated.
-- incremental: run_id
with judged as (
    select
        *,
        case
            when tasks_submitted = 0 then 'unused'
            when tasks_unfinished = 0 and tasks_done > 0 and wrapup_s >= duration_s / 2 then 'wrapup'
            when tail_s >= duration_s / 2 and tasks_done >= 3 * mean_on_workers then 'tail'
        end as phase
    from run_situations
    semi join changed_runs using (run_id)
    inner join (select run_id, system, tasks_submitted, tasks_done, tasks_unfinished, wrapup_s from run_totals)
        using (run_id)
    left join (select run_id, tail_s from run_activity) using (run_id)
    where situation = 'idle' and is_held
)

select
    run_id,
    case
        when idle_core_hours >= threshold('idle_workers.warning_core_hours')
            or idle_gpu_hours >= threshold('idle_workers.warning_gpu_hours') then 'warning'
        -- The last quarter of many a sound run is its tail.
        when share >= threshold('held.share') or phase is distinct from 'tail' then 'note'
    end as severity,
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
        ),
        case phase
            when 'unused' then 'No task was submitted.'
            when 'wrapup' then format('The manager went on for {} after the last result.', readable_duration(wrapup_s))
            when 'tail' then format('Tasks ran on for {} after the last dispatch.', readable_duration(tail_s))
        end
    ) as evidence,
    case phase
        when 'unused' then 'Start workers once there are tasks.'
        when 'wrapup' then 'End the manager once its tasks are done, before the application goes on to other work.'
        when 'tail' then 'Start the longest tasks first, or split them.'
        else 'Submit more tasks at once if there are any, or start fewer workers.'
    end || format(
        ' Spare workers go sooner with a lower `--timeout`; in {}, lower `--min-workers` too, or it replaces them.',
        option_for(system, 'work_queue_factory', 'vine_factory')
    ) as advice,
    idle_task_hours as hours_lost,
    'idleness' as lost_to,
    case when gpus_allocated < threshold('allocation.low') then 'gpus' when mean_cores > 0 then 'cores' else 'workers' end
        as chart,
    case when duration_s is not null then columns(['episode_start_at', 'episode_end_at']) end as "\0"
from judged
