-- A few long tasks keep the run open after the others are done.
-- incremental: run_id
with totals as (
    select * from run_totals semi join changed_runs using (run_id)
),

named as (
    select
        run_id,
        count(*) as stragglers,
        arg_max(task_id, (run_s, -task_id), 3) as task_ids,
        max(run_s) as longest_s,
        count(*) filter (outcome = 'unfinished') as unfinished,
        arg_max(columns(['category', 'usual_s']), (run_s, -task_id))
    from int_stragglers
    semi join changed_runs using (run_id)
    group by run_id
),

from_tasks as (
    select
        run_id,
        format(
            if(stragglers = 1, 'Task {} ran for {}', 'Tasks {} ran for up to {}')
            || ', where three in four{} take at most {}.',
            some_of(task_ids, stragglers),
            readable_duration(longest_s), in_category(category), readable_duration(usual_s)
        ) || case
            when unfinished = 0 then ''
            when stragglers = 1 then ' It had not finished.'
            else format(' Of these, {:,} had not finished.', unfinished)
        end as evidence,
        'workers_over_time' as chart,
        task_ids, category, saving_s, saving_is_rough, episode_start_at, episode_end_at
    from named
    inner join (from int_delay_costs where cause = 'stragglers') using (run_id)
),

tails as (
    select run_id, tasks_done as results, mean_task_s, totals.tail_s, tail_results, first_dispatch_at, last_result_at
    from totals
    inner join run_activity using (run_id)
    anti join (from int_stalls where not is_first and not is_ongoing and not tasks_were_running) using (run_id)
    where
        not has_task_detail
        and tail_results > 0 and tail_results < tasks_done
        and tail_results::double + tasks_unfinished <= greatest(3, threshold('stragglers.max_share') * tasks_done)
        and totals.tail_s >= greatest(threshold('stragglers.times') * mean_task_s, threshold('cost.warning') * makespan_s)
        -- Tasks that hang bring no run time back.
        and tail_execute_s >= totals.tail_s / 2
),

-- The last hundredth of the tasks makes the plainer case, if it took most of the tail.
last_few as (
    select
        run_id,
        max(results - done_so_far) as few_results,
        seconds_between(min(begins_at), tails.last_result_at) as few_s
    from tails
    inner join int_spans using (run_id)
    where results - done_so_far between 1 and results / 100
    group by run_id, tails.last_result_at, tail_s
    having few_s >= 0.8 * tail_s
),

from_counters as (
    select
        run_id,
        coalesce(few_results, tail_results) as last_results,
        last_result_at - to_seconds(coalesce(few_s, tail_s)) as episode_start_at,
        last_result_at as episode_end_at,
        format(
            '{} of the tasks were done {} after the first dispatch; the last {} took {} more. The average task takes {}.',
            readable_share(1 - last_results / results),
            readable_duration(seconds_between(first_dispatch_at, episode_start_at)),
            if(last_results = 1, 'task', readable_count(last_results, 'task')),
            readable_duration(coalesce(few_s, tail_s)), readable_duration(mean_task_s)
        ) as evidence,
        'tasks' as chart,
        -- Even ordinary tasks take a while to drain.
        tail_s - 2 * mean_task_s as saving_s
    from tails
    left join last_few using (run_id)
)

select
    found.*,
    grade_cost(saving_s, wall_s) as severity,
    'time' as concern,
    'A few tasks keep the run open' as title,
    format(
        'More workers would not shorten these tasks. Start the long tasks first ({}), or split them. '
        || 'If they should not be long, limit them with {}.',
        option_for(system, 'specify_priority', 'set_priority'),
        option_for(system, 'specify_running_time_max', 'set_time_max')
    ) as advice,
    if(coalesce(len(task_ids), last_results) = 1, 'Had it taken the usual time', 'Had they taken the usual time') as supposing
from (from from_tasks union all by name from from_counters) as found
inner join totals using (run_id)
