-- Waiting tasks ask for more than any worker has.
-- incremental: run_id
-- requires: int_shortfalls
select
    run_id,
    if(symptom is null, 'warning', 'critical') as severity,
    'work' as concern,
    'Tasks do not fit the workers' as title,
    concat_ws(
        ' ',
        format('{}{} cannot be placed, as {}.', readable_count(tasks, 'waiting task'), in_category(category), reason),
        symptom
    ) as evidence,
    'Start larger workers (`--cores`, `--memory`, `--disk`, `--gpus`), or lower what the tasks ask for.' as advice,
    'idleness' as lost_to,
    'tasks' as chart,
    category, hours_lost, episode_start_at, episode_end_at
from int_shortfalls
semi join changed_runs using (run_id)
left join int_standstills using (run_id)
where symptom is not null or not needs_standstill
