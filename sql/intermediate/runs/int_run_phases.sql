-- When each run's work began, thinned out and ended, and how many tasks it had at once. The tail begins when the tasks
-- that are left fall for good below half of that number. One row per run.
-- incremental: run_id
with bounds as (
    select * from int_run_bounds semi join changed_runs using (run_id)
),

spans as (
    select *, coalesce(tasks_on_workers, tasks_running) as placed from int_spans semi join changed_runs using (run_id)
),

-- A transactions log has finer steps than spans, which a short makespan after a long start-up needs.
steps as (
    select
        run_id,
        ends_at,
        span_s,
        placed / span_s as running,
        (placed + coalesce(tasks_waiting, 0)) / span_s as remaining
    from spans
    left join (select run_id, last_seen_at as task_log_ends_at from int_task_totals) using (run_id)
    where kind = 'seen' and span_s > 0 and (begins_at < task_log_ends_at) is not true
    union all by name
    select
        run_id,
        until_at as ends_at,
        seconds_between(observed_at, until_at) as span_s,
        tasks_running as running,
        tasks_on_workers + tasks_waiting as remaining
    from int_task_readings
    semi join changed_runs using (run_id)
),

-- Each step counts by its tasks, so that the time in which few ran counts for little.
paces as (
    select
        run_id,
        sum(millionths(running * span_s)) / 1e6 as observed_task_s,
        quotient(sum(millionths(running * running * span_s)) / 1e6, observed_task_s) as mean_at_once
    from steps
    group by run_id
),

tails as (
    select run_id, max(ends_at) as thinned_at
    from steps
    inner join paces using (run_id)
    where remaining >= mean_at_once / 2
    group by run_id
),

counted as (
    select
        run_id,
        bool_or(greatest(tasks_dispatched, tasks_done, placed) > 0) as has_dispatched,
        case
            when bool_or(kind = 'before' and greatest(tasks_dispatched, tasks_done) > 0) is not true
                then min(first_dispatch_at)
        end as first_dispatch_at,
        max(last_result_at) as last_result_at
    from spans
    group by run_id
),

events as (
    select
        run_id,
        bounds.started_at,
        bounds.last_seen_at,
        has_dispatched,
        not_before(coalesce(logs.first_dispatch_at, counted.first_dispatch_at), bounds.started_at) as first_dispatch_at,
        case
            when logs.has_ended or counted.last_result_at <= logs.last_seen_at + interval 1 second
                then logs.last_result_at
            else coalesce(counted.last_result_at, logs.last_result_at)
        end as last_result_at
    from bounds
    left join counted using (run_id)
    left join int_task_totals as logs using (run_id)
)

select
    run_id,
    observed_task_s,
    mean_at_once,
    first_dispatch_at,
    last_result_at,
    -- The three inner edges of the account of wall time. A run that never dispatched a task is all start-up.
    case
        when started_at <= last_seen_at and (first_dispatch_at is not null or not has_dispatched)
            then greatest(started_at, coalesce(first_dispatch_at, last_seen_at))
    end as work_started_at,
    case when work_started_at is not null then greatest(work_started_at, coalesce(last_result_at, last_seen_at)) end
        as wrapup_started_at,
    case when work_started_at is not null then greatest(work_started_at, least(thinned_at, wrapup_started_at)) end
        as tail_started_at
from events
left join paces using (run_id)
left join tails using (run_id)
