-- Tasks wait beside idle workers to the end, and nothing shows that they are too large.
-- incremental: run_id
-- requires: int_standstills
select
    run_id,
    if(standstill_s >= threshold('no_workers.critical_s'), 'critical', 'warning') as severity,
    'work' as concern,
    if(tasks_dispatched = 0, 'No task is dispatched', 'Dispatch has stopped') as title,
    symptom as evidence,
    if(
        tasks_dispatched = 0,
        'If `wait-for-workers` is tuned, that many had not joined: start more, or lower it. Otherwise tasks',
        'The records do not show why. Tasks'
    ) || ' may ask for more than any worker has, or for a `--feature` that none has; '
    || format(
        'or they wait for {}a category''s limit ({}), or a start time. The manager''s debug log says which.',
        if(system = 'taskvine', 'an input that nothing makes, a library, ', ''),
        option_for(system, 'specify_category_max_concurrent', 'set_category_max_concurrent')
    ) as advice,
    'idleness' as lost_to,
    'tasks' as chart,
    hours_lost, episode_start_at, episode_end_at
from int_standstills
semi join changed_runs using (run_id)
anti join int_shortfalls using (run_id)
inner join (select run_id, system, tasks_dispatched from run_totals) using (run_id)
