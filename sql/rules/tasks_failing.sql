-- A large share of the results are failures.
with worst_categories as (
    select
        run_id,
        first(category order by tasks_failed desc, category) as category,
        max(tasks_failed) as category_failures
    from categories
    group by run_id
    having count(*) > 1 and category_failures > 0
),

judged as (
    -- Tasks that fail in the queue are never done, so failure_rate itself can pass 1.
    select *, tasks_succeeded::hugeint + tasks_unsuccessful as results, tasks_unsuccessful / results as share
    from run_totals
    where tasks_unsuccessful > 0 and results >= threshold('tasks_failing.min_tasks')
)

select
    run_id,
    grade(
        share, threshold('tasks_failing.note'), threshold('tasks_failing.warning'), threshold('tasks_failing.critical')
    ) as severity,
    'Tasks are failing' as title,
    concat_ws(
        ' ',
        format('{:,} of {:,} results ({}) are failures.', tasks_unsuccessful, results, readable_share(share)),
        format(
            'A failure ends after {}, a success after {}.',
            readable_duration(not_below_zero(mean_failure_s)), readable_duration(mean_success_s)
        ),
        format('The category {} has the most, {:,}.', named_category(category), category_failures)
    ) as evidence,
    concat_ws(
        ' ',
        case when mean_failure_s < mean_success_s / 2 then
            'Failures end early, so look for a crash or a missing input.'
        end,
        format(
            'Read the result codes in the transactions log ({}), and cap retries with {}.',
            option_for(system, 'specify_transactions_log', 'vine-logs/transactions'),
            option_for(system, 'specify_max_retries', 'set_retries')
        )
    ) as advice,
    not_below_zero(execute_s - execute_good_s) / 3600 as hours_lost,
    'failure' as lost_to,
    'failures' as chart,
    category
from judged
left join worst_categories using (run_id)
