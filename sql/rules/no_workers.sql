-- Tasks wait and no worker is connected, for longer than workers take to arrive.
with starved as (
    select *, if(workers_joined = 0, coalesce(duration_s, wall_s), duration_s) as starved_s
    from run_situations
    inner join run_totals using (run_id)
    where situation = 'no_workers' and (is_held or ongoing_s >= threshold('held.ongoing_s'))
)

select
    run_id,
    if(starved_s >= threshold('no_workers.critical_s'), 'critical', 'warning') as severity,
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
    ) as advice
from starved
where
    coalesce(starved_s, wall_s) >= threshold('no_workers.startup_s')
    -- A lone lean record of a run that has done work may be its shutdown record.
    and not (duration_s is null and is_lean and tasks_done > 0)
