-- The application keeps control, so the manager cannot hand out the tasks that wait.
with idleness as (
    select run_id, list_sum(list(idle_task_hours order by situation)) as hours_lost
    from run_situations
    where situation in ('nothing_placed', 'backlog_idle', 'backlog', 'backlog_full')
    group by run_id
)

select
    run_id,
    grade(
        backlog_application_share, threshold('application_bound.note'), threshold('application_bound.warning'), null
    ) as severity,
    'The application holds up the manager' as title,
    concat_ws(
        ' ',
        format(
            'While tasks waited, {} of the time was spent outside the wait call.', readable_share(backlog_application_share)
        ),
        format(
            'That is {} for each task, which itself runs for {}.',
            readable_duration(application_s_per_task), readable_duration(mean_task_s)
        )
    ) as evidence,
    'Tasks are dispatched and fetched only inside `wait()`: return to it sooner, and move post-processing into tasks.'
    as advice,
    hours_lost,
    'idleness' as lost_to
from run_activity
inner join (select run_id, mean_task_s from run_totals) using (run_id)
left join idleness using (run_id)
where backlog_share >= threshold('held.share') and manager_time_s >= threshold('held.min_s')
