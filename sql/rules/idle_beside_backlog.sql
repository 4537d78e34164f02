-- Tasks wait while most cores are not allocated.
with judged as (
    select
        *,
        greatest(gpus_allocated, memory_allocated, disk_allocated) as fullest,
        case
            when coalesce(fullest, 0) < threshold('allocation.low') then null
            when fullest = gpus_allocated then 'GPUs'
            when fullest = memory_allocated then 'memory'
            else 'disk'
        end as resource
    from run_situations
    inner join (select run_id, system from run_totals) using (run_id)
    where situation = 'backlog_idle' and is_held
)

select
    run_id,
    'warning' as severity,
    'Cores are idle while tasks wait' as title,
    concat_ws(
        ' ',
        format(
            '{}, {} waited with {} of {} allocated.',
            extent, readable_count(mean_waiting, 'task'),
            readable_share(cores_allocated), readable_count(mean_cores, 'core')
        ),
        format('Tasks held {} of the {}.', readable_share(fullest), resource)
    ) as evidence,
    coalesce(
        format(
            'Start workers with fewer `--cores` or more `--{}`, or lower the tasks'' request with {}.',
            lower(resource), option_for(system, 'specify_' || lower(resource), 'set_' || lower(resource))
        ),
        'No resource is seen to be full, so some workers may suit none of the waiting tasks. '
        || 'Compare their `--cores`, `--memory`, `--disk` and `--gpus` with what the tasks ask for.'
    ) as advice,
    idle_task_hours as hours_lost,
    'idleness' as lost_to
from judged
