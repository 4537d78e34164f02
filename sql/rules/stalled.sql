-- Tasks are on workers, and none finishes for much longer than a task takes.
-- incremental: run_id
-- requires: int_stalls
select
    run_id,
    not is_ongoing and not tasks_were_running as was_hang,
    case
        when tasks_were_running then 'note'
        when quiet_s >= threshold('stalled.critical_s') then 'critical'
        when had_backlog or was_hang then 'warning'
        else 'note'
    end as severity,
    if(is_ongoing and severity != 'note', 'work', 'time') as concern,
    case
        when was_hang then 'The run stalled'
        when is_ongoing and severity != 'note' then 'No task is finishing'
        else 'Slow tasks hold up the run'
    end as title,
    concat_ws(
        ' ',
        format(
            'No task finished for {}{} of its {}, with {} on workers and {} waiting.',
            if(is_ongoing, 'the last ', ''), readable_duration(quiet_s), readable_duration(wall_s),
            readable_count(quiet_tasks, 'task'), if(had_backlog, 'more', 'none')
        ),
        format('The average task takes {}.', readable_duration(mean_task_s)),
        case when was_hang then 'The results that came next had not been running for that long.' end
    ) as evidence,
    if(
        was_hang,
        'Look for a stuck transfer, library or worker in the manager''s debug log for that time.',
        format(
            'If some tasks are simply long, submit them first. Otherwise look at one on its host, '
            || 'drop slow workers with {}, or limit tasks with {}.',
            option_for(system, 'activate_fast_abort', 'enable_disconnect_slow_workers'),
            option_for(system, 'specify_running_time_max', 'set_time_max')
        )
    ) as advice,
    case when was_hang then quiet_s - mean_task_s end as saving_s,
    'Without the stall' as supposing,
    quiet_s as cost_s,
    'tasks_so_far' as chart,
    begins_at as episode_start_at,
    ends_at as episode_end_at
from int_stalls
semi join changed_runs using (run_id)
inner join (select run_id, system, mean_task_s, wall_s, has_task_detail from run_totals) using (run_id)
where
    not is_first and quiet_s >= threshold('held.min_s')
    -- A stage of long tasks that keeps the pool at work is no stall.
    and not (tasks_were_running and (had_backlog or has_task_detail or quiet_s < threshold('stalled.min_s')))
