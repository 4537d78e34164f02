-- A run's last known counters and gauges.
-- follows from: run_totals
select
    run_id,
    tasks_submitted, tasks_dispatched, tasks_done, tasks_unsuccessful, tasks_cancelled, tasks_exhausted_attempts,
    tasks_waiting, tasks_running, workers_connected, workers_idle, workers_busy,
    workers_joined, workers_removed, workers_departed, workers_released, workers_idled_out, workers_fast_aborted,
    send_share, receive_share, status_share, internal_share, application_share, polling_share,
    polling_s, execute_s, execute_good_s, bytes_sent_per_task, bytes_received_per_task, cores_total, cores_inuse
from run_totals
