-- The inputs of `what_if`, and where more workers stop helping. One row per run that has timed a finished task.
with inputs as (
    select
        run_id,
        -- CCTools counts tasks in 32 bits, so anything larger is not a count.
        try_cast(tasks_succeeded::hugeint + tasks_unsuccessful as integer)::bigint as tasks,  -- Results at the last full snapshot.
        execute_s / tasks as task_s,  -- Their mean run time.
        busy_share * accounted_s / tasks + coalesce(application_s_per_task, 0) as manager_s_per_task,  -- Time per task that cannot overlap: the manager's busy time, and the application's while tasks wait.
        -- Execute time counts a task only when it ends, but needs no snapshots and misses no short task.
        least(tasks, greatest(1, ceil(
            greatest(if(observed_s >= wall_s / 2, working_concurrency, null), mean_concurrency) - 0.25
        )))::bigint as own_concurrency,  -- Tasks that the run itself had on workers at once.
        run_activity.tail_s as tail_s,
        seconds_between(first_dispatch_at, last_result_at) as measured_s,  -- Its own time from first dispatch to last result, if both were observed.
        task_s + manager_s_per_task as turn_s,
        ceil(quotient(turn_s, manager_s_per_task)) as manager_limit,
        case when run_activity.tail_s > turn_s then greatest(1, ceil((tasks - 1) * turn_s / (run_activity.tail_s - turn_s))) end as tail_limit,
        least(tasks, manager_limit, tail_limit)::bigint as useful_concurrency,  -- Tasks at once beyond which the prediction stops falling.
        case useful_concurrency
            when tasks then 'tasks'
            when manager_limit then 'manager'
            else 'slowest task'
        end as final_limit,  -- What limits it from there on: manager, slowest task, or tasks when all run at once.
        if(capacity_tasks > 10, capacity_tasks, null) as capacity_tasks  -- CCTools' own estimate of that; NULL at its floor of 10, which also means no data.
    from run_totals
    inner join run_activity using (run_id)
    where execute_s > 0 and tasks_done > 0 and tasks > 0 and manager_s_per_task >= 0
)

select
    * exclude (turn_s, manager_limit, tail_limit),
    format(
        'More workers stop helping at about {} at once, {}; this run had {:,}.',
        readable_count(useful_concurrency, 'task'),
        case final_limit
            when 'tasks' then 'which is one for every task that finished'
            when 'manager' then 'the most that the manager can serve'
            else format('as one task took at least {}', readable_duration(tail_s))
        end,
        own_concurrency
    ) || coalesce(
        format(' CCTools puts the manager''s capacity at {:,}.', capacity_tasks), ''
    ) as summary  -- The same in words.
from inputs
