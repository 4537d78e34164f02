-- Each run's own figures. One row per page. Nothing here follows the clock, which only the reader's browser may read.
select
    run_id, label, system, project, owner, host, port, version, is_foreman, is_lean, has_task_detail, verdict,
    hours_lost, quiet_state, time_left_low_s, time_left_high_s,
    case when archive_state = 'running' then threshold('running.silence_s') end as running_for_s,
    started_at, last_seen_at, last_full_at, wall_s, startup_s, makespan_s, work_s, tail_s, wrapup_s, worst_severity,
    coalesce(tasks_succeeded + tasks_unsuccessful, tasks_done) as results,
    tasks_succeeded, tasks_unsuccessful, tasks_unfinished, failure_rate, tasks_per_hour, lost_attempts,
    task_hours, goodput, tasks_at_once, polling_share, mean_task_s, mean_success_s, mean_failure_s,
    manager_busy_share, send_share + receive_share as transfer_share, application_share, polling_per_execute,
    capacity_tasks, workers_joined, workers_idled_out, workers_departed,
    cores_commitment, memory_commitment, gpus_commitment,
    bytes_sent, bytes_received, bytes_sent_per_task, bytes_received_per_task, bytes_per_task, bandwidth_mb_s
from runs
