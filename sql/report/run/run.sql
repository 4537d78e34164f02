-- Each run's own figures. One row per page.
select
    run_id, system, project, owner, host, port, version, is_foreman, is_lean, state, worst_severity, verdict, hours_lost,
    time_left_s, started_at, first_seen_at, last_seen_at, last_full_at, wall_s, snapshots, log_snapshots,
    tasks_done, tasks_succeeded, tasks_unsuccessful, tasks_unfinished, failure_rate, tasks_per_hour, lost_attempts,
    task_hours, goodput, mean_concurrency, mean_task_s, mean_success_s, mean_failure_s,
    polling_share, busy_share, application_share, polling_per_execute, capacity_tasks,
    workers_joined, workers_lost, workers_departed, cores_commitment, memory_commitment, gpus_commitment,
    bytes_sent, bytes_received, bytes_sent_per_task, bytes_received_per_task, bytes_per_task, bandwidth_mb_s
from runs
