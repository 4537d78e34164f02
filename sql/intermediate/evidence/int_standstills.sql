-- Runs whose tasks were left waiting beside workers, with none dispatched from then on. One row per such run.
-- incremental: run_id
with seen as (
    select * from run_situations semi join changed_runs using (run_id) where situation = 'nothing_placed'
),

judged as (
    select
        *,
        final_s >= threshold('held.min_s') and (
            final_s >= least(threshold('held.ongoing_s'), threshold('held.share') * wall_s)
            or (is_held and final_s >= duration_s / 2)
        ) as has_lasted,
        -- One instant may fall between two short tasks, or in the application's time.
        is_held and duration_s is null and (
            tasks_dispatched = 0 or (
                mean_task_s >= threshold('tasks_too_short.task_s')
                and polling_share >= threshold('room_to_scale.polling_share')
            )
        ) as was_glimpsed,
        -- A sparse log may show no worker in any row, but its counters know of those that were sent away unused.
        tasks_dispatched = 0 and tasks_unfinished > 0 and greatest(workers_released, workers_idled_out) > 0
        and polling_s >= threshold('held.min_s') as was_never_placed
    from run_totals
    semi join changed_runs using (run_id)
    left join seen using (run_id)
)

select
    run_id,
    case when has_lasted then final_s when was_never_placed then wall_s end as standstill_s,
    case when has_lasted then last_seen_at - to_seconds(final_s) end as episode_start_at,
    case when has_lasted then last_seen_at end as episode_end_at,
    idle_task_hours * final_s / duration_s as hours_lost,
    case
        when has_lasted or was_glimpsed then format(
            '{}, {} waited beside {} and none was dispatched.',
            case
                when has_lasted is not true then extent
                when final_s >= 0.98 * wall_s then format('For all of its {}', readable_duration(wall_s))
                else format('For the last {} of its {}', readable_duration(final_s), readable_duration(wall_s))
            end,
            readable_count(mean_waiting, 'task'), readable_count(mean_workers, 'idle worker')
        )
        else format(
            '{} joined in {}, yet none of {} was dispatched.',
            readable_count(workers_joined, 'worker'), readable_duration(wall_s), readable_count(tasks_unfinished, 'task')
        )
    end as symptom
from judged
where has_lasted or was_glimpsed or was_never_placed
