-- The run, when the archive holds just one.
select
    run_id, system, project, owner, host, port, version, state, worst_severity, verdict, hours_lost, time_left_s,
    started_at, last_seen_at, wall_s, tasks_done, tasks_unfinished, failure_rate, task_hours,
    mean_concurrency, mean_task_s, is_lean, is_foreman, last_full_at
from runs
where (select count(*) from runs) = 1
