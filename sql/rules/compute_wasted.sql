-- Much of the execute time went to attempts that did not succeed.
-- incremental: run_id
-- requires: int_setbacks
select
    run_id,
    grade(
        1 - goodput,
        threshold('compute_wasted.note'), threshold('compute_wasted.warning'), threshold('compute_wasted.critical')
    ) as severity,
    'work' as concern,
    'Compute time is wasted' as title,
    (execute_s - execute_good_s) / 3600 as hours_lost,
    format(
        '{} of all run time ({} of {}) went to attempts that failed.',
        readable_share(1 - goodput), readable_duration(execute_s - execute_good_s), readable_duration(execute_s)
    ) || if(tasks_unsuccessful = 0, ' They were queued again, so no task counts as failed.', '') as evidence,
    case
        when tasks_unsuccessful = 0 then 'Tasks are tried again when they run over their memory or disk: ask for more.'
        when mean_failure_s > 2 * mean_success_s
            then format('Stop runaways early with {}.', option_for(system, 'specify_running_time_max', 'set_time_max'))
        else 'Try a few tasks before submitting them all.'
    end as advice,
    'failure' as lost_to,
    'worker_time' as chart
from run_totals
semi join changed_runs using (run_id)
where
    execute_s - execute_good_s >= threshold('cost.min_s')
    -- Good time is credited later than execute time, so a shortfall alone proves nothing.
    and (
        has_task_detail or tasks_unsuccessful > 0 or tasks_exhausted_attempts > 0
        -- An attempt that is retried is done, but not failed.
        or tasks_done::double - coalesce(libraries_exited, 0) > tasks_submitted::double - tasks_unfinished
    )
    and (tasks_done >= threshold('compute_wasted.min_tasks') or hours_lost >= threshold('compute_wasted.min_hours'))
