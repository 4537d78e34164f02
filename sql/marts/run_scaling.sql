-- Whether more workers would help a run, and where they stop helping. `what_if` has the whole curve. Times run from
-- first dispatch to last result. One row per run that has timed a finished task.
-- incremental: run_id
with inputs as not materialized (
    from int_scaling_inputs semi join changed_runs using (run_id)
),

modelled as (
    select 'replay' as basis, replayed.*, tasks, task_s, measured_s, failure_rate, capacity_tasks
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
        is_gain(own_s, doubled_s) as is_faster
    from modelled
),

phrased as (
    select
        *,
        case
            when measured_s is null then format('an estimated {} so far', readable_duration(own_s))
            when abs(model_error) < 0.05 then format('the {} measured', readable_duration(measured_s))
            else format('the {} measured ({} in the model)', readable_duration(measured_s), readable_duration(own_s))
        end as baseline,
        case
            when failure_rate >= 0.5 then format(
                '; {} of the tasks failed, and would fail on any pool', readable_share(failure_rate)
            )
            when queue_limit is not null then format(
                '; the application kept at most {} in the queue, as Makeflow''s -J does, and if only that limit held '
                || 'tasks back, without it the run would take {} on the same workers and {} on twice as many',
                readable_count(queue_limit, 'task'), readable_duration(without_limit_s),
                readable_duration(doubled_without_limit_s)
            )
            when is_faster and useful_concurrency >= tasks then ''
            when is_faster and useful_concurrency > 2 * own_concurrency
                then format(', and gains go on to about {:,}', useful_concurrency)
            when is_faster then ', and more than that would gain little'
            when final_limit = 'manager' then ', as the manager could serve no more'
            when final_limit = 'slowest task'
                then format(', as one task was on its worker for at least {}', readable_duration(slowest_s))
            when final_limit = 'tasks' then ', as there were too few tasks'
            when had_short_queue and is_gain(own_s, doubled_without_limit_s) then format(
                ', as tasks seldom waited for a worker; if a limit in the application, such as Makeflow''s -J, kept '
                || 'the queue short, without it twice the workers would take {}',
                readable_duration(doubled_without_limit_s)
            )
            when basis = 'counters' then ', as the workers that it had were seldom full while tasks waited'
            else ', as tasks waited for earlier results or for the application'
        end as reason
    from judged
)

select
    run_id,
    basis,  -- replay: the run's own tasks were replayed. counters: a rougher formula, from mean times.
    tasks,
    task_s,
    manager_s_per_task,  -- Time per task that cannot overlap: the manager's, and the application's while tasks wait.
    own_concurrency,  -- The size of the run's own pool. In a replay, the tasks that it had room for at once; with counters, `runs.tasks_at_once`.
    slowest_s as tail_s,  -- The slowest task's time. With counters a lower bound: the time from last dispatch to last result.
    measured_s,
    model_error,  -- The prediction for the run's own pool / measured_s - 1.
    is_reliable,  -- False if the model misses measured_s by over 15%. half_s, own_s, doubled_s and would_help are then NULL.
    if(is_reliable, half_s, null) as half_s,  -- Predicted time on half the pool, rounded up to a whole task.
    if(is_reliable, own_s, null) as own_s,  -- Predicted time on the run's own pool.
    if(is_reliable, doubled_s, null) as doubled_s,  -- Predicted time on twice the pool.
    if(is_reliable, is_faster, null) as would_help,  -- Whether twice the workers would save a tenth of the time; NULL if that cannot be told.
    useful_concurrency,  -- Tasks at once beyond which the prediction stops falling; in a replay, by more than 5%.
    final_limit,  -- What limits the run on a larger pool: manager, slowest task, tasks (all run at once), application (its limit on the queue) or order (stages, inputs or late submissions leave workers without tasks).
    capacity_tasks,
    queue_limit,  -- The most tasks that the application kept submitted and unfinished, if such a limit slowed the run or would slow twice its pool.
    if(is_reliable, without_limit_s, null) as without_limit_s,  -- Predicted time on the same pool without queue_limit.
    concat(
        if(basis = 'counters', 'By a rough estimate from counters alone, twice', 'Twice'),
        case
            when not is_reliable then format(
                ' the workers may or may not help: the model cannot tell, as it gives {} for this run and {} were measured.',
                readable_duration(phrased.own_s), readable_duration(measured_s)
            )
            else format(
                ' the workers would {}: about {} against {}, with room for {:,} tasks at once instead of {:,}{}.',
                case when not is_faster then 'not help' when failure_rate >= 0.5 then 'only end it sooner' else 'help' end,
                readable_duration(phrased.doubled_s), baseline,
                2 * own_concurrency, own_concurrency, reason
            )
        end
    ) as summary  -- In one sentence, whether twice the workers would help.
from phrased
