-- A large share of the results are failures, or most of one category's.
-- incremental: run_id
-- requires: int_setbacks
with endings as (
    select
        run_id, ending, meaning, category,
        sum(failures)::bigint as ending_failures,
        list_sort(flatten(list(task_ids)))[:3] as task_ids,
        min(first_at) as episode_start_at,
        max(last_at) as episode_end_at
    from int_failures
    semi join changed_runs using (run_id)
    group by run_id, ending, meaning, category
    qualify row_number() over (partition by run_id order by ending_failures desc, ending, category) = 1
),

worst_categories as (
    select
        run_id,
        first(category order by tasks_failed desc, category) as worst_category,
        max(tasks_failed) as category_failures
    from categories
    semi join changed_runs using (run_id)
    anti join endings using (run_id)
    group by run_id
    having count(*) > 1 and category_failures > 0
),

-- A small stage, such as the last, can fail whole and hardly show in the run's rate.
broken_categories as (
    select usual.run_id, tasks_failed as broken_failures, tasks_failed + tasks_succeeded as broken_results
    from task_categories as usual
    semi join endings on usual.run_id = endings.run_id and usual.category = endings.category
    where tasks_failed >= threshold('tasks_failing.min_failures') and failure_rate >= threshold('tasks_failing.critical')
)

select
    run_id,
    coalesce(broken_failures > 0 and failure_rate < threshold('tasks_failing.warning'), false) as is_one_category,
    if(is_one_category, 'warning', grade(
        failure_rate,
        threshold('tasks_failing.note'), threshold('tasks_failing.warning'), threshold('tasks_failing.critical')
    )) as severity,
    'work' as concern,
    'Tasks are failing' as title,
    concat_ws(
        ' ',
        concat(
            if(tasks_unsuccessful = 1 and tasks_succeeded = 0, 'The only task to finish failed', format(
                '{:,} of {:,.0f} {}tasks ({}) failed',
                tasks_unsuccessful, tasks_succeeded::double + tasks_unsuccessful,
                if(tasks_unfinished > 0 and has_task_detail, 'finished ', ''), readable_share(failure_rate)
            )),
            format(
                '{} with {}{}',
                case
                    when tasks_unsuccessful = 1 then ''
                    when ending_failures >= tasks_unsuccessful then ', all'
                    else format(', {:,}', ending_failures)
                end,
                ending, in_category(category)
            ),
            '.'
        ),
        case when is_one_category then
            format('In {}, {:,} of {:,} failed.', named_category(category), broken_failures, broken_results)
        end,
        meaning,
        format('The category {} has the most, {:,}.', named_category(worst_category), category_failures),
        format(
            'A failure ends after {}, a success after {}.',
            readable_duration(not_below_zero(mean_failure_s)), readable_duration(mean_success_s)
        )
    ) as evidence,
    coalesce(
        format('Read the output of {}, and run one by hand on a worker''s host.', named_tasks(task_ids, len(task_ids))),
        concat_ws(
            ' ',
            case when mean_failure_s < mean_success_s / 2 then
                'Failures end early, so look for a crash or a missing input.'
            end,
            format(
                'The transactions log ({}) has each task''s result and host: give it to queuescope too.',
                option_for(system, 'specify_transactions_log', 'vine-logs/transactions')
            )
        )
    ) as advice,
    not_below_zero(execute_s - execute_good_s) / 3600 as hours_lost,
    'failure' as lost_to,
    if(ending is null, 'failures', 'failures_by_cause') as chart,
    coalesce(category, worst_category) as category,
    task_ids, episode_start_at, episode_end_at
from run_totals
semi join changed_runs using (run_id)
left join endings using (run_id)
left join worst_categories using (run_id)
left join broken_categories using (run_id)
where
    tasks_succeeded::double + tasks_unsuccessful >= threshold('tasks_failing.min_tasks')
    and (tasks_unsuccessful >= threshold('tasks_failing.min_failures') or failure_rate >= 0.5)
    -- Tasks that fail for their limits have a rule of their own.
    and not coalesce(ending like '%EXHAUSTION%' and ending_failures >= 0.8 * tasks_unsuccessful, false)
