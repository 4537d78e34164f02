-- Tasks wait while most of the pool has nothing to do, all along or in pauses from which the run recovers.
-- incremental: run_id
with situations as (
    select
        *,
        -- A standstill that lasts to the end has rules of its own.
        duration_s - if(situation = 'nothing_placed', coalesce(final_s, 0), 0) as idle_s,
        idle_s / duration_s as part
    from run_situations
    semi join changed_runs using (run_id)
    where situation in ('backlog_idle', 'nothing_placed')
),

judged as (
    select
        run_id,
        sum(idle_s) as idle_s,
        sum(share * part) as idle_share,
        sum(idle_core_hours * part) as core_hours,
        sum(idle_task_hours * part) as hours_lost,
        sum(idle_s * coalesce(1 - cores_allocated, 1 - quotient(mean_busy_workers, mean_workers))) as cost_s,
        bool_or(is_held and situation = 'backlog_idle') as was_held,
        arg_max(situations, (coalesce(idle_s, 0), situation = 'backlog_idle')) as main
    from situations
    group by run_id
),

explained as (
    select
        *,
        greatest(main.memory_allocated, main.disk_allocated) as fullest,
        case
            when coalesce(fullest, 0) < threshold('allocation.full') * 0.8 then null
            when fullest = main.memory_allocated then 'memory'
            else 'disk'
        end as resource,
        main.mean_busy_workers >= 0.8 * main.mean_workers as all_have_work
    from judged
    inner join (select run_id, system, makespan_s from run_totals) using (run_id)
    left join (select run_id, would_help from run_scaling) using (run_id)
    where was_held or (idle_s >= threshold('held.min_s') and idle_share >= threshold('held.share'))
)

select
    run_id,
    if(idle_share >= threshold('held.share'), 'warning', 'note') as severity,
    'time' as concern,
    if(all_have_work, 'Cores are idle while tasks wait', 'Workers are idle while tasks wait') as title,
    concat_ws(
        ' ',
        format(
            '{}, {} waited {}.',
            coalesce(
                format('For {} ({} of the time observed)', readable_duration(idle_s), readable_share(idle_share)),
                main.extent
            ),
            readable_count(main.mean_waiting, 'task'),
            case
                when main.situation = 'nothing_placed'
                    then format('beside {}, all idle', readable_count(main.mean_workers, 'worker'))
                when main.mean_cores > 0 then format(
                    'with {} of {} allocated', readable_share(main.cores_allocated), readable_count(main.mean_cores, 'core')
                )
                else format(
                    'while {} of {} had no task',
                    readable_number(round(main.mean_workers - main.mean_busy_workers)),
                    readable_count(main.mean_workers, 'worker')
                )
            end
        ),
        case when main.situation = 'nothing_placed' and main.episodes > 1 then
            format('Dispatch paused {:,} times.', main.episodes)
        end,
        case when all_have_work then
            format('A worker ran {} at a time.', readable_count(main.mean_on_workers / main.mean_busy_workers, 'task'))
        end,
        format('Tasks held {} of the {}.', readable_share(fullest), resource),
        case when core_hours >= 1 then format('That left {} core-hours idle.', readable_number(core_hours)) end
    ) as evidence,
    coalesce(
        format(
            'Start workers with fewer `--cores` or more `--{}`, or lower the tasks'' request with {}.',
            resource, option_for(system, 'specify_' || resource, 'set_' || resource)
        ),
        case when all_have_work then
            'Something other than cores limits each worker, such as the function slots of a library, or memory. '
            || 'Raise that, or start more workers with fewer `--cores` each.'
        end,
        no_use_scaling(would_help) || 'The records do not show why the tasks were held back: '
        || if(system = 'taskvine', 'they may have waited for each other''s outputs or for transfers, or ', 'they may have ')
        || 'met a category''s limit, or asked for more than the idle workers have.'
    ) as advice,
    'idleness' as lost_to,
    case when resource is not null and makespan_s is not null then cost_s end as saving_s,
    format('With enough {} for every core', resource) as supposing,
    coalesce(resource, if(main.mean_cores > 0, 'cores', 'workers')) as chart,
    case when idle_s is not null then main.episode_start_at end as episode_start_at,
    case when idle_s is not null then main.episode_end_at end as episode_end_at,
    hours_lost, cost_s
from explained
