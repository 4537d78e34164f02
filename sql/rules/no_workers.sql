-- Tasks wait and no worker is connected, for longer than workers take to arrive.
-- incremental: run_id
with starved as (
    select
        *,
        if(workers_joined = 0, coalesce(duration_s, wall_s), duration_s) as starved_s,
        coalesce(final_s >= duration_s / 2, duration_s is null) or ongoing_s >= threshold('held.ongoing_s') as is_still_so
    from run_situations
    semi join changed_runs using (run_id)
    inner join run_totals using (run_id)
    where situation = 'no_workers' and (is_held or ongoing_s >= threshold('held.ongoing_s'))
)

select
    run_id,
    if(starved_s >= threshold('no_workers.critical_s') and is_still_so, 'critical', 'warning') as severity,
    if(is_still_so, 'work', 'time') as concern,
    'No workers' as title,
    concat_ws(
        ' ',
        format('{}, {} waited with no worker connected.', extent, readable_count(mean_waiting, 'task')),
        case when workers_joined = 0 then format('None joined in {}.', readable_duration(wall_s)) end
    ) as evidence,
    concat_ws(
        ' ',
        case when workers_joined = 0 then 'Check the workers'' project name, port, `--catalog` and `--password`.' end,
        format('Let {} keep workers coming.', option_for(system, 'work_queue_factory', 'vine_factory'))
    ) as advice,
    case when is_still_so is not true then duration_s end as saving_s,
    'With workers throughout' as supposing,
    'workers' as chart,
    case when duration_s is not null then columns(['episode_start_at', 'episode_end_at']) end as "\0"
from starved
where
    coalesce(starved_s, wall_s) >= threshold('no_workers.startup_s')
    -- A lone record of a run that has done work may be its shutdown record.
    and not (duration_s is null and is_lean and tasks_done > 0)
