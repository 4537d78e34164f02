-- Tasks are on workers, and none finishes for much longer than a task takes.
select
    run_id,
    case
        when quiet_s >= threshold('stalled.critical_s') then 'critical'
        when quiet_had_backlog then 'warning'
        else 'note'
    end as severity,
    if(quiet_had_backlog, 'The run stalled', 'Slow tasks hold up the run') as title,
    format(
        'No task finished for {}, with {} on workers and {} waiting. The average task takes {}.',
        readable_duration(quiet_s), readable_number(quiet_tasks), if(quiet_had_backlog, 'more', 'none'),
        readable_duration(mean_task_s)
    ) as evidence,
    format(
        'If some tasks are simply long, submit them first. '
        || 'Otherwise drop slow workers with {}, or limit tasks with {}.',
        option_for(system, 'activate_fast_abort', 'enable_disconnect_slow_workers'),
        option_for(system, 'specify_running_time_max', 'set_time_max')
    ) as advice
from run_activity
inner join (select run_id, system, mean_task_s from run_totals) using (run_id)
where quiet_s >= threshold('stalled.task_times') * mean_task_s and quiet_tasks > 0
