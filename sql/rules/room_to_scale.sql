-- Tasks wait, the workers are full, and the manager has time to spare.
with judged as (
    select *, greatest(1, round(mean_on_workers)) as slots
    from run_situations
    inner join run_activity using (run_id)
    inner join (select run_id, system from run_totals) using (run_id)
    left join (select run_id, tasks, task_s, manager_s_per_task from run_scaling) using (run_id)
    where situation = 'backlog_full' and is_held and observed_polling_share >= threshold('room_to_scale.polling_share')
)

select
    run_id,
    if(time_left_s > threshold('room_to_scale.warning_s'), 'warning', 'note') as severity,
    'More workers would help' as title,
    concat_ws(
        ' ',
        format(
            '{}, {} waited with {} of {} allocated.',
            extent, readable_count(mean_waiting, 'task'),
            readable_share(cores_allocated), readable_count(mean_cores, 'core')
        ),
        format('The manager was free for {} of its time.', readable_share(observed_polling_share)),
        format('At this pace {} of work is left.', readable_duration(time_left_s))
    ) as evidence,
    concat_ws(
        ' ',
        format(
            'Start more workers, or raise `--max-workers` of {}.', option_for(system, 'work_queue_factory', 'vine_factory')
        ),
        case when tasks > 2 * slots then format(
            'The finished tasks would take {} with {:,.0f} at once, against {} with {:,.0f}.',
            readable_duration(predicted_duration(tasks, task_s, manager_s_per_task, null, 2 * slots)), 2 * slots,
            readable_duration(predicted_duration(tasks, task_s, manager_s_per_task, null, slots)), slots
        ) end
    ) as advice
from judged
