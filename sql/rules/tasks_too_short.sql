-- Tasks are so short that the cost of dispatching each one matters.
-- incremental: run_id
with judged as (
    select *, busy_share * accounted_s / tasks_done as manager_s
    from run_totals
    semi join changed_runs using (run_id)
    where
        -- Tasks that crash at once are a different problem.
        greatest(mean_task_s, mean_success_s) < threshold('tasks_too_short.task_s') and tasks_succeeded > 0
        -- Longer tasks would move as many bytes.
        and coalesce(bytes_per_task, 0) < threshold('manager_saturated.many_bytes_per_task')
        and tasks_done >= greatest(threshold('tasks_too_short.min_tasks'), 1)
)

select
    run_id,
    if(manager_busy_share >= threshold('manager_saturated.note') and wall_s >= threshold('held.min_s'), 'warning', 'note')
        as severity,
    'advice' as concern,
    'Tasks are very short' as title,
    concat_ws(
        ' ',
        format(
            '{} ran for {} on average.',
            readable_count(tasks_succeeded::double + coalesce(tasks_unsuccessful, 0), 'task'),
            readable_duration(mean_task_s)
        ),
        format('The manager spent {} on each.', readable_duration(manager_s))
    ) as evidence,
    'Put several pieces of work in each task' || if(
        run_id in (select run_id from int_task_totals where libraries > 0),
        '.',
        format(', or call functions in a resident process with {}.', option_for(system, 'RemoteTask', 'FunctionCall'))
    ) as advice,
    'manager_shares' as chart
from judged
where manager_s >= mean_task_s / 100 or manager_busy_share >= threshold('manager_saturated.note')
