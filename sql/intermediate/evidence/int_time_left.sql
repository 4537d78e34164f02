-- The work left when a run was last heard, where recent progress supports an estimate: results came at a steady pace,
-- and the queue shrank by about as many. An application that keeps the queue filled does not show how much is left,
-- and nor does a last handful of tasks. One row per such run.
-- incremental: run_id
with open_runs as (
    select
        run_id, last_seen_at, mean_task_s, tasks_left,
        tasks_unfinished::double + coalesce(tasks_left, 0) as to_do,
        greatest(
            least(threshold('time_left.window_s'), (wall_s - coalesce(startup_s, 0)) / 2),
            threshold('stalled.task_times') * mean_task_s
        ) as window_s
    from run_totals
    semi join changed_runs using (run_id)
    where not has_shutdown_record and (tasks_waiting > 0 or tasks_left > 0)
),

recent as (
    select
        run_id, begins_at, span_s, tasks_done,
        (tasks_waiting + coalesce(tasks_on_workers, tasks_running)) / span_s as unfinished,
        seconds_between(min(begins_at) over (partition by run_id), begins_at) + span_s / 2
        > seconds_between(ends_at, last_seen_at) + span_s / 2 as is_later_half
    from int_spans
    inner join open_runs using (run_id)
    where
        kind = 'seen' and span_s > 0 and seconds_between(ends_at, last_seen_at) < window_s
        -- No result is due until the first tasks have had their time.
        and done_so_far > 0
),

halves as (
    select
        run_id,
        is_later_half,
        sum(tasks_done) as results,
        sum(millionths(span_s)) / 1e6 as half_s,
        arg_min(unfinished, begins_at) as unfinished
    from recent
    group by run_id, is_later_half
),

paces as (
    select
        run_id,
        sum(results) as recent_results,
        sum(results) / sum(half_s) as pace,
        min(results / half_s) as slowest_pace,
        max(results / half_s) as fastest_pace,
        arg_min(unfinished, is_later_half) as unfinished_before
    from halves
    group by run_id
    having count(*) = 2 and sum(half_s) >= threshold('held.min_s')
)

select
    run_id,
    to_do / fastest_pace / threshold('time_left.margin') as time_left_low_s,
    to_do / pace as time_left_s,
    -- The last tasks to start still have to run, and the longest of them is far above the mean.
    to_do / slowest_pace * threshold('time_left.margin') + threshold('stalled.task_times') * coalesce(mean_task_s, 0)
        as time_left_high_s
from paces
inner join open_runs using (run_id)
where
    recent_results >= threshold('time_left.min_results')
    and slowest_pace >= fastest_pace / 2
    and (tasks_left > 0 or unfinished_before - to_do >= 0.75 * recent_results)
