-- Much of the execute time went to attempts that did not succeed.
select
    run_id,
    grade(
        (execute_s - execute_good_s) / execute_s,
        threshold('compute_wasted.note'), threshold('compute_wasted.warning'), threshold('compute_wasted.critical')
    ) as severity,
    'Compute time is wasted' as title,
    (execute_s - execute_good_s) / 3600 as hours_lost,
    format(
        '{} of {} task-hours ({}) went to attempts that failed.',
        readable_number(hours_lost), readable_number(task_hours), readable_share(1 - goodput)
    ) as evidence,
    format(
        'Try a few tasks before submitting them all, and stop runaways early with {}.',
        option_for(system, 'specify_running_time_max', 'set_time_max')
    ) as advice,
    'failure' as lost_to
from run_totals
where
    execute_s > execute_good_s
    -- Good time is credited later than execute time, so a shortfall alone proves nothing.
    and (tasks_unsuccessful > 0 or tasks_exhausted_attempts > 0)
    and (tasks_done >= threshold('compute_wasted.min_tasks') or hours_lost >= threshold('compute_wasted.min_hours'))
