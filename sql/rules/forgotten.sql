-- The manager has had nothing queued, running or finishing for a long time.
-- incremental: run_id
with judged as (
    select
        *,
        seconds_between(
            coalesce(last_active_at, if(tasks_submitted = 0, started_at, first_seen_at)), last_seen_at
        ) as unused_s
    from run_totals
    semi join changed_runs using (run_id)
    inner join (select run_id, last_active_at from run_activity) using (run_id)
    where tasks_unfinished = 0 and unused_s >= threshold('forgotten.min_s')
)

select
    run_id,
    if(workers_connected > 0, 'warning', 'note') as severity,
    'time' as concern,
    'The manager seems forgotten' as title,
    concat_ws(
        ' ',
        format('Nothing was queued, running or finishing in its last {}.', readable_duration(unused_s)),
        format('It still held {}.', readable_count(nullif(workers_connected, 0), 'worker'))
    ) as evidence,
    format(
        'End the manager when its work is done. With `--factory-timeout`, {} then ends too.',
        option_for(system, 'work_queue_factory', 'vine_factory')
    ) as advice,
    case when workers_connected > 0 then idle_task_hours * least(1, unused_s / duration_s) end as hours_lost,
    'idleness' as lost_to,
    unused_s as cost_s,
    'tasks' as chart
from judged
left join (select run_id, idle_task_hours, duration_s from run_situations where situation = 'idle') using (run_id)
