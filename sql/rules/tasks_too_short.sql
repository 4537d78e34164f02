-- Tasks are so short that the cost of dispatching each one matters.
select
    run_id,
    if(observed_busy_share >= threshold('manager_saturated.note'), 'warning', 'note') as severity,
    'Tasks are very short' as title,
    concat_ws(
        ' ',
        format('{} ran for {} on average.', readable_count(tasks_done, 'task'), readable_duration(mean_task_s)),
        format('The manager spent {} on each.', readable_duration(busy_share * accounted_s / tasks_done))
    ) as evidence,
    format(
        'Put several pieces of work in each task, or call functions in a resident process with {}.',
        option_for(system, 'RemoteTask', 'FunctionCall')
    ) as advice
from run_totals
inner join run_activity using (run_id)
where
    -- Tasks that crash at once are a different problem.
    greatest(mean_task_s, mean_success_s) < threshold('tasks_too_short.task_s') and tasks_succeeded > 0
    and tasks_done >= threshold('tasks_too_short.min_tasks')
