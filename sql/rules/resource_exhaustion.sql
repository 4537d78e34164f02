-- Many attempts are stopped for exceeding their cores, memory or disk.
select
    run_id,
    grade(
        quotient(tasks_exhausted_attempts, tasks_dispatched),
        threshold('resource_exhaustion.note'), threshold('resource_exhaustion.warning'), null
    ) as severity,
    'Tasks exceed their resources' as title,
    format(
        '{:,} of {:,} attempts ({}) ran over a resource limit.',
        tasks_exhausted_attempts, tasks_dispatched, readable_share(tasks_exhausted_attempts / tasks_dispatched)
    ) as evidence,
    format(
        'Measure what tasks use with `enable_monitoring`, then raise their limits with {}.',
        option_for(system, 'specify_category_max_resources', 'set_category_resources_max')
    ) as advice,
    time_workers_execute_exhaustion / 3.6e9 as hours_lost,
    'failure' as lost_to
from run_totals
where tasks_exhausted_attempts > 0 and tasks_dispatched >= threshold('resource_exhaustion.min_attempts')
