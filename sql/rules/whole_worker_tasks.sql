-- Each task takes a whole worker of several cores while others wait, as tasks do that declare no resources.
-- incremental: run_id
select
    run_id,
    'note' as severity,
    'advice' as concern,
    'Each task takes a whole worker' as title,
    format(
        '{}, workers of {} ran one task each while {} waited.',
        extent, readable_count(mean_cores / mean_workers, 'core'), readable_count(mean_waiting, 'task')
    ) as evidence,
    format(
        'Do the tasks use all of those cores? '
        || 'If not, start workers with `--cores 1`, or declare each task''s need with {}.',
        option_for(system, 'specify_cores', 'set_cores')
    ) as advice,
    'cores' as chart
from run_situations
semi join changed_runs using (run_id)
inner join (select run_id, system from run_totals where tasks_done > 0) using (run_id)
-- Tasks that asked for the cores, or were measured to use them, raise no such question.
anti join (from task_categories where cores_requested > 1 or max_cores_used > cores_allocated / 2) using (run_id)
where
    situation = 'backlog_full' and is_held
    and mean_cores >= threshold('whole_worker_tasks.min_cores') * mean_workers
    and coalesce(gpus_allocated, 0) < threshold('allocation.full')
    -- The two gauges are not updated at quite the same moment.
    and mean_on_workers / mean_workers between 0.85 and 1.05
