-- Whether more workers would help a run, and where they stop helping. `what_if` has the whole curve. Times run from
-- first dispatch to last result. One row per run that has timed a finished task.
-- incremental: run_id
with inputs as not materialized (
    from int_scaling_inputs semi join changed_runs using (run_id)
),

modelled as (
    select 'replay' as basis, replayed.*, tasks, tasks_unfinished, task_s, measured_s, failure_rate, capacity_tasks,
        silent_s, repeated_share, was_short_of_workers
    from int_replay_scaling as replayed
    inner join inputs using (run_id)
    union all by name
    select
        'counters' as basis,
        *,
        predicted_duration(tasks, task_s, manager_s_per_task, slowest_s, ceil(own_concurrency / 2)) as half_s,
        predicted_duration(tasks, task_s, manager_s_per_task, slowest_s, own_concurrency) as own_s,
        predicted_duration(tasks, task_s, manager_s_per_task, slowest_s, 2 * own_concurrency) as doubled_without_limit_s,
        if(final_limit = 'order', own_s, doubled_without_limit_s) as doubled_s
    from inputs
    anti join int_replay_scaling using (run_id)
    where manager_s_per_task >= 0
),

judged as (
    select
        *,
        quotient(own_s, measured_s) - 1 as model_error,
        coalesce(abs(model_error) <= 0.15, true) as is_reliable,
        -- A model that is slower than the run must not pass its own error off as a gain.
        is_gain(least(own_s, measured_s), doubled_s) as is_faster,
        doubled_s > 0.75 * least(own_s, measured_s) as is_slight,
        -- The model knows only the finished tasks, and takes every attempt for progress.
        case
            when repeated_share >= 0.5
                then format('{} of the attempts were lost or redid lost work', readable_share(repeated_share))
            when tasks_unfinished > 0 and silent_s > greatest(measured_s, threshold('held.min_s'), 5 * task_s)
                then format('the results had stopped for {}', readable_duration(silent_s))
            when (tasks < own_concurrency and tasks_unfinished >= tasks)
                or (not is_faster and final_limit in ('tasks', 'slowest task') and tasks_unfinished > own_concurrency)
                then format('only {:,} of {:,} tasks had finished', tasks, tasks::hugeint + tasks_unfinished)
        end as unknowable
    from modelled
),

timed as (
    select
        *,
        readable_duration(own_s) as own_time,
        readable_duration(measured_s) as measured_time,
        readable_duration(doubled_without_limit_s) as unlimited_time,
        format(', as one task was on its worker for at least {}', readable_duration(slowest_s)) as slowest_task
    from judged
),

phrased as (
    select
        *,
        if(measured_s is null, format('an estimated {} so far', own_time), concat(
            format('the {} measured', measured_time),
            case when tasks_unfinished > 0 then ' so far' end,
            case when abs(model_error) >= 0.05 and own_time != measured_time then format(' ({} in the model)', own_time) end
        )) as baseline,
        case
            when failure_rate >= 0.5 then format('; {} of the results are failures', readable_share(failure_rate))
            when queue_limit is not null then format(
                ', as the application kept at most {} submitted; without that limit (in Makeflow, -J), {} at best',
                readable_count(queue_limit, 'task'), unlimited_time
            )
            when doubled_s < 0.4 * own_s then ', as the work would have been done before the pool shrank'
            when is_slight and slowest_s >= 0.7 * doubled_s and tasks > own_concurrency then slowest_task
            when is_faster and not (is_slight and final_limit in ('manager', 'order')) then concat(
                format(', with room for {:,} tasks at once instead of {:,}', 2 * own_concurrency, own_concurrency),
                case
                    when is_slight or useful_concurrency >= tasks or tasks_unfinished > own_concurrency then ''
                    when useful_concurrency > 2 * own_concurrency
                        then format('; gains go on to about {:,}', useful_concurrency)
                    else '; more would gain little'
                end
            )
            when final_limit = 'manager' then ', as the manager could serve no more'
            when final_limit = 'slowest task' then slowest_task
            when final_limit = 'tasks' then ', as there were too few tasks'
            when had_short_queue and is_gain(own_s, doubled_without_limit_s)
                then format(', as tasks seldom waited; without a limit such as Makeflow''s -J, {} at best', unlimited_time)
            when basis = 'counters' then ', as the pool was seldom full while tasks waited'
            when was_short_of_workers then ', as they would have come as late as the others'
            else ', as tasks waited for earlier results or for the application'
        end as reason
    from timed
)

select
    run_id,
    basis,  -- replay: the run's own tasks were replayed. counters: a rougher formula, from mean times.
    tasks,
    task_s,
    manager_s_per_task,  -- Time per task that cannot overlap: the manager's, and the application's while tasks wait.
    own_concurrency,  -- The size of the run's own pool. In a replay, the tasks that it had room for at once; with counters, `runs.tasks_at_once`.
    slowest_s as tail_s,  -- The slowest task's time. With counters a lower bound: the time from last dispatch to last result, or a long wait for the first result.
    measured_s,
    model_error,  -- The prediction for the run's own pool / measured_s - 1.
    is_reliable,  -- False if the model misses measured_s by over 15%. half_s, own_s, doubled_s and would_help are then NULL.
    if(is_reliable, half_s, null) as half_s,  -- Predicted time on half the pool, rounded up to a whole task.
    if(is_reliable, own_s, null) as own_s,  -- Predicted time on the run's own pool.
    if(is_reliable, doubled_s, null) as doubled_s,  -- Predicted time on twice the pool.
    if(is_reliable and unknowable is null, is_faster, null) as would_help,  -- Whether twice the workers would save a tenth of the time; NULL if that cannot be told.
    useful_concurrency,  -- Tasks at once beyond which the prediction stops falling; in a replay, by more than 5%.
    final_limit,  -- What limits the run on a larger pool: manager, slowest task, tasks (all run at once), application (its limit on the queue) or order (stages, inputs or late submissions leave workers without tasks).
    capacity_tasks,
    queue_limit,  -- The most tasks that the application kept submitted and unfinished, if such a limit slowed the run or would slow twice its pool.
    if(is_reliable, without_limit_s, null) as without_limit_s,  -- Predicted time on the same pool without queue_limit.
    case
        when unknowable is not null then concat(
            'The model cannot tell whether twice the workers would help: ',
            'after the ' || measured_time || ' measured, ', unknowable, '.'
        )
        when not is_reliable then format(
            'The model cannot tell whether twice the workers would help: {} {} for this run, against the {} measured.',
            if(basis = 'counters', 'from counters alone it gives', 'it gives'), own_time, measured_time
        )
        else format(
            '{} the workers would {}: about {} against {}{}.',
            if(basis = 'counters', 'By a rough estimate, twice', 'Twice'),
            case
                when not is_faster then 'not help'
                when failure_rate >= 0.5 then 'only end it sooner'
                when is_slight then 'help only a little'
                else 'help'
            end,
            readable_duration(phrased.doubled_s), baseline, reason
        )
    end as summary  -- In one sentence, whether twice the workers would help.
from phrased
