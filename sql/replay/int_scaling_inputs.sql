-- What counters tell of how a run scales: the inputs of `predicted_duration`, and where it stops falling.
-- One row per run that has timed a finished task.
-- incremental: run_id
with demand as (
    select
        run_id,
        -- Tasks seldom waited, or waited beside idle workers.
        sum(share) filter (situation in ('idle', 'other', 'backlog_idle')) >= 0.9 as had_room,
        sum(share) filter (situation in ('idle', 'other')) >= 0.9 as had_short_queue,
        max(mean_on_workers) filter (situation = 'backlog_full' and share >= 0.5) as mostly_full_at
    from run_situations
    semi join changed_runs using (run_id)
    group by run_id
),

-- Each step is a query of its own, since DuckDB copies and plans an alias again wherever its own query uses it.
inputs as (
    select
        run_id,
        -- CCTools counts tasks in 32 bits, so anything larger is not a count.
        try_cast(tasks_succeeded::hugeint + tasks_unsuccessful as integer)::bigint as tasks,  -- Tasks with a result.
        execute_s / tasks as task_s,  -- Mean run time of a task with a result.
        busy_share * accounted_s / tasks + coalesce(application_s_per_task, 0) as manager_s_per_task,
        tasks_unfinished,
        least(tasks + coalesce(try_cast(tasks_unfinished as integer), 0), greatest(1, tasks_at_once))::bigint as own_concurrency,
        greatest(run_activity.tail_s, first_wait_s) as slowest_s,
        makespan_s as measured_s,  -- The run's own time from first dispatch to last result; NULL if that was not observed.
        failure_rate,
        wrapup_s as silent_s,
        case when tasks_dispatched >= threshold('redispatch_loop.min_attempts') then
            greatest(lost_attempt_rate, share_of(tasks_recovery, tasks_done))
        end as repeated_share,
        had_short_queue,
        had_room,
        mostly_full_at < 0.75 * tasks_at_once as was_short_of_workers,
        if(capacity_tasks > 10, capacity_tasks, null) as capacity_tasks  -- CCTools' own estimate of the tasks that the manager can keep running; NULL at its floor of 10, which also means no data.
    from run_totals
    semi join changed_runs using (run_id)
    inner join (select run_id, tail_s, application_s_per_task from run_activity) as run_activity using (run_id)
    left join demand using (run_id)
    left join (select run_id, quiet_s as first_wait_s from int_stalls where is_first) using (run_id)
    where execute_s > 0 and tasks > 0 and (has_task_detail or manager_s_per_task >= 0)
),

limits as (
    select
        *,
        ceil(quotient(turn_s, manager_s_per_task)) as manager_limit,
        case when slowest_s > turn_s then greatest(1, ceil((tasks - 1) * turn_s / (slowest_s - turn_s))) end as tail_limit
    from (select *, task_s + manager_s_per_task as turn_s from inputs)
)

select
    * exclude (had_room, turn_s, manager_limit, tail_limit),
    least(tasks, manager_limit, tail_limit, if(had_room, own_concurrency, null))::bigint as useful_concurrency,
    case useful_concurrency
        when tasks then 'tasks'
        when manager_limit then 'manager'
        when tail_limit then 'slowest task'
        else 'order'
    end as final_limit
from limits
