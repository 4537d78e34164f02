-- Stretches with tasks on workers and no result that are long for their run and its tasks: the one before the first
-- result, and the longest later one. One row per stretch.
-- incremental: run_id
with runs_with_results as (
    select
        run_id, mean_task_s, first_dispatch_at as work_began_at, wall_s - coalesce(startup_s, 0) as working_s,
        log_snapshots > 0 or has_task_detail as has_log
    from run_totals
    inner join int_run_phases using (run_id)
    semi join changed_runs using (run_id)
    where mean_task_s is not null
),

-- Spans in which no task finishes share a value of done_so_far, which tells one stretch from the next.
-- A log gets a row when a task ends, so none ended between two of its rows.
stretches as (
    select
        run_id,
        done_so_far,
        mean_task_s,
        done_so_far = 0 as is_first,
        min(greatest(begins_at, work_began_at)) as begins_at,
        max(ends_at) as ends_at,
        sum(millionths(seconds_between(greatest(begins_at, work_began_at), ends_at))) / 1e6 as quiet_s,
        sum(millionths(coalesce(tasks_on_workers, tasks_running))) / 1e6 / quiet_s as quiet_tasks,
        sum(tasks_dispatched) as quiet_dispatches,
        done_so_far + sum(tasks_done) as done_by_end,
        sum(millionths(backlog_s)) / 1e6 > quiet_s / 2 as had_backlog
    from int_spans
    inner join runs_with_results using (run_id)
    where coalesce(tasks_on_workers, tasks_running) > 0 and (tasks_done = 0 or (has_log and snapshots = 1))
    group by run_id, done_so_far, mean_task_s, working_s
    having
        quiet_tasks >= 0.5
        and quiet_s >= greatest(threshold('cost.min_s'), threshold('stalled.task_times') * mean_task_s)
        and quiet_s >= least(threshold('stalled.min_s'), threshold('held.share') * working_s)
        -- No result can come while the application has control.
        and coalesce(sum(time_application), 0) / 1e6 < quiet_s / 2
    qualify row_number() over (partition by run_id, is_first order by quiet_s desc, done_so_far) = 1
)

select
    stretches.* exclude (mean_task_s),
    coalesce(sum(tasks_done), 0) = 0 as is_ongoing,
    -- Tasks that were simply long bring their run time with them when they return. After a hang, the next results
    -- bring no more than ordinary ones do.
    coalesce(sum(execute_us) / 1e6 - 1.5 * sum(tasks_done * mean_task_s) >= max(quiet_s) / 2, false) as tasks_were_running
from stretches
left join int_spans as later
    on stretches.run_id = later.run_id
    and later.done_so_far >= stretches.done_so_far and later.done_so_far < done_by_end + 2 * quiet_tasks
group by all
