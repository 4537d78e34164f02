-- What limits it: workers, the manager, transfers, or my own script?
select
    run_id,
    project,
    case
        when backlog_application_share >= threshold('application_bound.note') then 'script'
        when observed_busy_share >= threshold('manager_saturated.note') then
            if(bandwidth_mb_s * 2 ** 20 >= threshold('manager_saturated.many_bytes_per_s'), 'transfers', 'manager')
        when run_id in (select run_id from findings where rule in ('no_workers', 'tasks_do_not_fit')) then 'workers'
        when backlog_share >= threshold('held.share') then 'workers'
        when backlog_share is not null then 'too few tasks'
    end as limited_by,
    backlog_share,
    observed_busy_share,
    backlog_application_share,
    bytes_per_task
from run_totals
inner join run_activity using (run_id)
order by last_seen_at desc, run_id
