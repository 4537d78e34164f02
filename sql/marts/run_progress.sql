-- A run on elapsed time, so that runs can be laid over each other: a few steps of start-up, then up to 60 from the
-- first dispatch to the last result. One row per run and step, and one for the start.
-- materialized: view
with stretches as (
    -- A transactions log resolves even a short burst of work after a long start-up.
    select
        run_id,
        observed_at as begins_at,
        until_at as ends_at,
        lead(tasks_successful) over (partition by run_id order by observed_at, until_at) - tasks_successful as successes,
        seconds_between(begins_at, ends_at) as seen_s,
        workers_connected * seen_s as worker_s,
        tasks_running * seen_s as running_s
    from int_task_readings
    union all by name
    select
        run_id,
        begins_at,
        ends_at,
        coalesce(tasks_succeeded, tasks_done) as successes,
        if(kind = 'seen', span_s, 0) as seen_s,
        workers_connected as worker_s,
        tasks_running as running_s
    from int_spans
    anti join int_task_totals using (run_id)
),

frames as (
    select
        run_id,
        started_at,
        coalesce(startup_s, 0) as before_s,
        coalesce(makespan_s, wall_s) as working_s,
        -- A step should hold a few results, or the rate would jump about.
        least(greatest(tasks_done // 4, 12), if(has_task_detail or log_snapshots > 0, 60, 24)) as steps
    from run_totals
    where makespan_s > 0 or (makespan_s is null and snapshots > 1)
),

placed as (
    select
        *,
        least(seconds_between(started_at, ends_at), before_s + working_s) as end_s,
        if(end_s > before_s, working_s / steps, before_s / 4) as step_s,
        least(steps, ceil(coalesce(quotient(end_s - before_s, step_s), 0))) as step
    from stretches
    inner join frames using (run_id)
    where seconds_between(started_at, begins_at) <= before_s + working_s
),

steps as (
    select
        run_id,
        before_s,
        if(step = 0, before_s, max(end_s)) as end_s,
        max(step_s) as step_s,
        sum(successes) as successes,
        quotient(sum(worker_s), sum(seen_s)) as workers,
        quotient(sum(running_s), sum(seen_s)) as running
    from placed
    group by run_id, before_s, step
    union all
    select run_id, before_s, 0, 0, 0, 0, 0 from frames
)

select
    run_id,
    end_s as since_start_s,  -- Time from the run's start to the end of the step.
    end_s - before_s as since_dispatch_s,  -- Time from the run's first dispatch, or its start if that was not seen, to the end of the step.
    (sum(successes) over so_far)::bigint as tasks_succeeded,  -- Tasks that had succeeded by the end of the step.
    coalesce(60 * quotient(successes, greatest(step_s, end_s - lag(end_s) over so_far)), 0) as successes_per_minute,  -- Tasks that succeeded in the step, per minute of it.
    workers as workers_connected,  -- Workers connected in the step: time-weighted mean.
    running as tasks_running  -- Tasks executing in the step: time-weighted mean.
from steps
window so_far as (partition by run_id order by end_s, successes, workers rows unbounded preceding)
