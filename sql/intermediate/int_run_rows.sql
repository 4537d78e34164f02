-- What lists of runs show. It is far cheaper to plan than `runs`, and does not read the clock. One row per run.
select
    run_id, label, project, owner, host, system, version, is_foreman, started_at, first_seen_at, run_totals.last_seen_at,
    wall_s, startup_s, makespan_s, tasks_done, tasks_succeeded, failure_rate, task_hours, tasks_at_once,
    hours_lost, worst_severity, severity_rank, top_rule, verdict, quiet_state, archive_end_at,
    case when archive_state = 'running' then silent_from_at end as running_until_at
from run_totals
inner join int_verdicts using (run_id)
inner join run_labels using (run_id)
