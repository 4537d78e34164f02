-- Tasks wait, the workers are full, and the manager has time to spare.
-- incremental: run_id
select
    run_id,
    if(queued_work_s > threshold('room_to_scale.warning_s'), 'warning', 'note') as severity,
    'advice' as concern,
    'More workers would help' as title,
    concat_ws(
        ' ',
        format(
            '{}, {} waited with {}.',
            extent, readable_count(mean_waiting, 'task'),
            coalesce(
                format('{} of {} allocated', readable_share(cores_allocated), readable_count(mean_cores, 'core')),
                'every worker busy'
            )
        ),
        format('The manager was busy for {} of its time at work.', readable_share(manager_busy_share)),
        case when severity = 'warning' then
            format('The queue holds about {} of work for a pool of this size.', readable_duration(queued_work_s))
        end
    ) as evidence,
    format('Start more workers, or raise `--max-workers` of {}.', option_for(system, 'work_queue_factory', 'vine_factory'))
    || if(has_task_detail, '', ' First make sure that the tasks succeed: these records do not show exit codes.') as advice,
    case when tasks_unfinished = 0 then saving_s end as saving_s,
    basis != 'replay' as saving_is_rough,
    'With twice the workers' as supposing,
    'what_if' as chart
from run_situations
semi join changed_runs using (run_id)
inner join (select run_id, observed_polling_share, queued_work_s from run_activity) using (run_id)
inner join (
    select run_id, system, has_task_detail, tasks_unfinished, tasks_waiting, manager_busy_share from run_totals
) using (run_id)
left join (select run_id, basis, would_help from run_scaling) using (run_id)
left join (select run_id, saving_s from run_savings where cause = 'room_to_scale') using (run_id)
where
    situation = 'backlog_full' and is_held
    and (share >= 0.5 or tasks_waiting > 0 or would_help)
    and coalesce(observed_polling_share >= threshold('room_to_scale.polling_share'), has_task_detail and would_help)
    -- The what-if knows only the tasks that have finished.
    and (would_help is not false or tasks_waiting > 0)
