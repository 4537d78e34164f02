-- The run, when the archive holds just one.
select
    run_id, system, project, owner, host, port, version, state, severity, verdict, time_left_s, started_at,
    last_seen_at, wall_s, tasks_done, tasks_unsuccessful, tasks_unfinished, failure_rate, task_hours, goodput,
    mean_concurrency, mean_task_s, polling_per_execute, polling_share, bytes_per_task
from runs
where (select count(*) from runs) = 1
