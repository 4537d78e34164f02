-- What a run did while it was observed, from the increases between its snapshots. A run with too few of those is
-- described by its totals. One row per run.
-- incremental: run_id
with totals as (
    select * from run_totals semi join changed_runs using (run_id)
),

spans as not materialized (
    select
        int_spans.*,
        coalesce(int_spans.tasks_on_workers, int_spans.tasks_running) as placed,
        kind in ('seen', 'gap') as is_observed,
        begins_at < phases.first_dispatch_at or (kind = 'before' and phases.first_dispatch_at is not null) as is_startup,
        ends_at > tail_started_at and begins_at < wrapup_started_at as is_tail,
        is_observed and seconds_between(ends_at, last_seen_at)
        < greatest(threshold('time_left.window_s'), threshold('stalled.task_times') * mean_task_s) as is_recent
    from int_spans
    inner join totals using (run_id)
    inner join int_run_phases as phases using (run_id)
),

increases as (
    select
        run_id,
        sum(time_application) filter (is_startup) / 1e6 as startup_application_s,
        sum(tasks_done) filter (is_tail)::bigint as tail_results,
        sum(execute_us) filter (is_tail) / 1e6 as tail_execute_s,
        3600e6 * quotient(sum(tasks_done) filter (is_recent), sum(millionths(span_s)) filter (is_recent))
            as recent_tasks_per_hour,
        seconds_between(
            max(ends_at) filter (is_observed and tasks_dispatched > 0),
            max(begins_at) filter (is_observed and tasks_done > 0)
        ) as after_dispatch_s,
        max(ends_at) filter (is_observed and (tasks_waiting > 0 or placed > 0 or tasks_done > 0)) as last_active_at,
        case when not bool_or(kind = 'gap' or (kind = 'before' and coalesce(workers_joined, 1) > 0)) then
            sum(millionths(coalesce(cores_total, workers_connected))) / 3600e6
        end as connected_hours
    from spans
    group by run_id
),

manager as (
    select
        run_id,
        sum(timed_us) / 1e6 as timed_s,
        sum(polling_us) / 1e6 as polled_s,
        sum(application_us) filter (has_backlog) / 1e6 as holdup_s,
        sum(timed_us) filter (has_backlog) / 1e6 as backlog_timed_s,
        sum(results) as timed_results
    from int_manager_time
    semi join changed_runs using (run_id)
    group by run_id
    having timed_s >= threshold('held.min_s')
),

situations as (
    select
        run_id,
        sum(weight_ms) / 1000 as observed_s,
        sum(if(situation = 'nothing_placed' or situation like 'backlog%', weight_ms, 0)) / sum(weight_ms) as backlog_share
    from int_episodes
    semi join changed_runs using (run_id)
    group by run_id
)

select
    run_id,
    observed_s,  -- Time between snapshots, without gaps and start-up.
    coalesce(timed_s, least(accounted_s, wall_s - startup_s)) as manager_time_s,  -- The manager's time after start-up, of which the observed shares are taken.
    manager_busy_share as observed_busy_share,  -- Share of the manager's time at work spent sending, receiving, on messages and on bookkeeping; the same as `runs.manager_busy_share`.
    coalesce(polled_s / timed_s, polling_share) as observed_polling_share,  -- Share of the manager's time after start-up spent polling.
    backlog_share,  -- Share of the observed time in which tasks waited beside connected workers.
    tasks_at_once::double as working_concurrency,  -- Tasks running at once, as the average running task saw it; the same as `runs.tasks_at_once`.
    case
        when timed_s is not null then quotient(holdup_s, backlog_timed_s)
        -- The totals of a log include the start-up before it opened.
        when backlog_share > 0 and log_snapshots = 0 then application_share
    end as backlog_application_share,  -- The application's share of the manager's time while tasks waited.
    if(
        timed_s is not null, quotient(holdup_s, timed_results), quotient(backlog_application_share * accounted_s, tasks_done)
    ) as application_s_per_task,  -- The application's time while tasks waited / tasks finished.
    at_most(startup_application_s, startup_s) as startup_application_s,  -- The time before the first dispatch that was spent in the application.
    recent_tasks_per_hour,  -- Results per hour in the last hour or five task times, whichever is longer.
    time_left_low_s,  -- The least time that the unfinished tasks should take, from last_seen_at. NULL unless the queue was draining steadily.
    time_left_s,  -- Unfinished tasks / their recent pace, counted from last_seen_at. NULL unless the queue was draining steadily.
    time_left_high_s,  -- The most time that the unfinished tasks should take, from last_seen_at. NULL unless the queue was draining steadily.
    case when not has_shutdown_record then
        tasks_unfinished * quotient(mean_task_s, coalesce(tasks_on_workers, tasks_running))
    end as queued_work_s,  -- Time that the unfinished tasks would take at the mean task time, on the slots last seen in use. It is no forecast.
    phases.first_dispatch_at,  -- When the first task was dispatched, if that was observed.
    phases.last_result_at,  -- When a result was last seen to come.
    after_dispatch_s as tail_s,  -- Time from the last dispatch to the last result: some task ran at least this long.
    tail_results,  -- Results that came in the tail of `run_wall_time`.
    tail_execute_s,  -- Run time of the results that came in the tail of `run_wall_time`.
    last_active_at,  -- When a task last waited, ran or finished.
    quiet_s,  -- Longest stretch after the first result with tasks on workers and no result; NULL if none was long for this run.
    quiet_tasks,  -- Mean tasks on workers during the longest stretch with no result.
    had_backlog as quiet_had_backlog,  -- Whether other tasks waited during the longest stretch with no result.
    case when connected_hours is not null then greatest(connected_hours, task_hours) end
        as pool_hours  -- The most task-hours that the pool offered, at one task to a core; NULL unless its whole life was observed.
from totals
left join int_run_phases as phases using (run_id)
left join increases using (run_id)
left join manager using (run_id)
left join situations using (run_id)
left join int_time_left using (run_id)
left join (select * from int_stalls where not is_first) using (run_id)
