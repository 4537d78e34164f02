-- What a run did while it was observed, from the increases between its snapshots. A run with too few of those is
-- described by its totals. One row per run.
with spans as not materialized (
    select
        int_spans.*,
        coalesce(int_spans.tasks_on_workers, int_spans.tasks_running) as placed,
        int_spans.time_send::double + int_spans.time_receive + int_spans.time_status_msgs
        + coalesce(int_spans.time_internal, 0) as busy_us,
        int_spans.time_polling + busy_us as awake_us,
        -- Start-up is credited to the application when it first waits, which may be long after a log opened.
        if(
            done_so_far = 0 and int_spans.time_application / 1e6 > span_s + 1, 0, int_spans.time_application
        ) as application_us,
        case when backlog_workers_connected > 0 then backlog_s / span_s end as backlog_part,
        seconds_between(ends_at, last_seen_at)
        < greatest(threshold('stalled.min_s'), threshold('stalled.task_times') * mean_task_s) as is_recent,
        log_snapshots > 0 as has_log
    from int_spans
    inner join run_totals using (run_id)
    semi join changed_runs using (run_id)
    where kind in ('seen', 'gap')
),

increases as (
    select
        run_id,
        sum(time_polling) / 1e6 as polled_s,
        sum(busy_us) / 1e6 as busy_s,
        sum(awake_us + application_us) / 1e6 as timed_s,
        sum(round(backlog_part * application_us)) / 1e6 as holdup_s,
        sum(round(backlog_part * (awake_us + application_us))) / 1e6 as backlog_timed_s,
        sum(tasks_done) filter (workers_connected > 0) as timed_tasks,
        sum(round(1000 * span_s)) filter (is_recent) / 1000 as recent_s,
        sum(tasks_done) filter (is_recent) as recent_tasks,
        min(if(has_log and placed = 0, ends_at, begins_at)) filter (tasks_dispatched > 0) as dispatching_at,
        max(ends_at) filter (tasks_done > 0) as last_result_at,  -- When tasks_done was last seen to rise.
        seconds_between(
            max(ends_at) filter (tasks_dispatched > 0), max(begins_at) filter (tasks_done > 0)
        ) as tail_s,  -- Time from the last dispatch to the last result: some task ran at least this long.
        max(ends_at) filter (tasks_waiting > 0 or placed > 0 or tasks_done > 0) as last_active_at  -- When a task last waited, ran or finished.
    from spans
    group by run_id
),

-- Spans in which no task finishes share a value of done_so_far, which tells one quiet stretch from the next.
-- A log gets a row when a task ends, so none ended between two of its rows.
quiet_stretches as (
    select
        run_id,
        sum(round(1000 * span_s)) / 1000 as quiet_s,  -- Longest stretch with tasks on workers and no result; NULL under the threshold stalled.min_s.
        sum(round(1000 * placed)) / 1000 / quiet_s as quiet_tasks,  -- Mean tasks on workers in that stretch.
        bool_or(backlog_s > 0) as quiet_had_backlog  -- Whether other tasks waited in it.
    from spans
    where placed > 0 and (tasks_done = 0 or (has_log and snapshots = 1))
    group by run_id, done_so_far
    having quiet_s >= threshold('stalled.min_s')
    qualify row_number() over (partition by run_id order by quiet_s desc, done_so_far) = 1
),

situations as (
    select
        run_id,
        sum(weight_ms) / 1000 as observed_s,  -- Time between snapshots, without gaps and start-up.
        sum(if(situation = 'nothing_placed' or situation like 'backlog%', weight_ms, 0))
        / sum(weight_ms) as backlog_share,  -- Share of observed_s in which tasks waited beside connected workers.
        quotient(sum(placed_squared_ms), sum(placed_ms)) as working_concurrency  -- Tasks on workers at once, as the average running task saw it.
    from int_situations
    semi join changed_runs using (run_id)
    group by run_id
),

paced as (
    select
        *,
        coalesce(timed_s >= threshold('held.min_s'), false) as has_steps,
        -- Too few results for a rate: the tasks on workers will each take the mean time.
        if(
            recent_tasks >= threshold('stalled.task_times')
            or recent_s >= threshold('stalled.task_times') * mean_task_s,
            quotient(recent_tasks, recent_s),
            coalesce(quotient(coalesce(tasks_on_workers, tasks_running), mean_task_s), quotient(recent_tasks, recent_s))
        ) as tasks_per_s
    from run_totals
    semi join changed_runs using (run_id)
    left join increases using (run_id)
    left join quiet_stretches using (run_id)
    left join situations using (run_id)
    left join (select run_id, tasks_dispatched as dispatched_unseen from int_spans where kind = 'before') using (run_id)
)

select
    run_id,
    observed_s,
    if(has_steps, timed_s, accounted_s) as manager_time_s,  -- Manager time that the two shares below divide.
    if(has_steps, busy_s / timed_s, busy_share) as observed_busy_share,  -- Share in send, receive, status and internal.
    if(has_steps, polled_s / timed_s, polling_share) as observed_polling_share,  -- Share in polling.
    backlog_share,
    working_concurrency,
    case
        when has_steps then quotient(holdup_s, backlog_timed_s)
        -- The totals of a log include the start-up before it opened.
        when backlog_share > 0 and log_snapshots = 0 then application_share
    end as backlog_application_share,  -- The application's share of the manager's time while tasks waited.
    if(
        has_steps, quotient(holdup_s, timed_tasks), quotient(backlog_application_share * accounted_s, tasks_done)
    ) as application_s_per_task,  -- That application time / tasks finished.
    3600 * tasks_per_s as recent_tasks_per_hour,  -- Results in the last hour or five task times; failing that, tasks on workers / mean_task_s.
    if(
        has_shutdown_record, null, quotient(nullif(tasks_unfinished::double + coalesce(tasks_left, 0), 0), tasks_per_s)
    ) as time_left_s,  -- Unfinished tasks / that pace, counted from last_seen_at. NULL after a shutdown, with nothing left, or with no pace.
    case when dispatched_unseen = 0 then dispatching_at end as first_dispatch_at,  -- When the first task was dispatched, if that was observed.
    last_result_at,
    tail_s,
    last_active_at,
    quiet_s,
    quiet_tasks,
    quiet_had_backlog
from paced
