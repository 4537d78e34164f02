-- Who ran what, its counters, its last gauges before any shutdown, and the metrics that follow from them. Outcomes come
-- from the transactions log where there is one. `runs` adds the verdict. One row per run.
-- incremental: run_id
with keys as (
    select
        run_id,
        min(log_project) as log_project,
        min(log_owner) as log_owner,
        list_sort(list_distinct(flatten(list(formats)))) as formats
    from int_run_keys
    group by run_id
),

task_logs as (
    select
        run_id, has_ended, attempts, attempts_lost, libraries_failed,
        last_seen_at as task_log_ends_at, tasks_unfinished as unfinished_in_task_log
    from int_task_totals
),

parts as (
    select
        *,
        seconds_between(started_at, coalesce(last_full_at, last_seen_at)) as full_wall_s,
        -- A bucket that was set aside as impossible leaves the others to share the time.
        case when time_polling is not null then
            list_sum([time_send, time_receive, time_status_msgs, time_internal, time_polling, time_application])
        end::double as accounted_us,
        coalesce(tasks_returned, tasks_done) as results
    from int_run_bounds
    semi join changed_runs using (run_id)
    inner join keys using (run_id)
    left join int_last_known using (run_id)
    left join int_run_sums using (run_id)
    left join int_run_phases using (run_id)
    left join task_logs using (run_id)
)

select
    run_id,
    system,
    coalesce(project, log_project) as project,  -- Name in the catalog; for a lone log, from the settings, workflow.json or the path.
    coalesce(owner, log_owner) as owner,  -- Account that ran the manager.
    name as host,  -- Host of the manager, as the catalog names it.
    address,
    port,
    version,
    working_dir,
    nullif(nullif(my_manager, '127.0.0.1:-1'), '') as parent,  -- Address and port of a foreman's manager.
    parent is not null as is_foreman,  -- Whether its tasks are also counted by a parent; fleet totals leave it out.
    last_full_at is null as is_lean,  -- Whether every record lacks execute time, bytes and failures.
    has_task_detail,  -- Whether a transactions log tells of each of its tasks and workers.
    started_at,  -- When the manager started, UTC.
    first_seen_at,  -- When the run was first heard, in a snapshot or a transactions log.
    last_seen_at,  -- When the run was last heard, in a snapshot or a transactions log.
    last_full_at,  -- When the run was last heard in more than a lean record; the ratios are as of then.
    seconds_between(started_at, last_seen_at) as wall_s,  -- Time from the manager's start until it was last heard.
    seconds_between(started_at, work_started_at) as startup_s,  -- Time from the start to the first dispatch, or all of wall_s if there was none. NULL if that was not observed.
    seconds_between(first_dispatch_at, last_result_at) as makespan_s,  -- Time from the first dispatch to the last result, if both were observed.
    seconds_between(work_started_at, tail_started_at) as work_s,  -- Time from the first dispatch until the tail began.
    seconds_between(tail_started_at, wrapup_started_at) as tail_s,  -- The end of the makespan, in which the tasks left were fewer than half of those that the run had at once.
    seconds_between(wrapup_started_at, last_seen_at) as wrapup_s,  -- Time from the last result until the run was last heard.
    snapshots,  -- Distinct snapshots of the run.
    log_snapshots,  -- Snapshots that are rows of a performance log.
    formats,  -- Formats of the files that tell of the run; `run_sources` lists the files.
    is_shut_down or coalesce(has_ended, false) as has_shutdown_record,  -- Whether the manager was heard to shut down.
    case
        when has_ended or task_log_ends_at + interval 1 second >= last_seen_at then unfinished_in_task_log
        else try_cast(not_below_zero(waiting_or_on_workers - libraries_at_end) as bigint)
    end as tasks_unfinished,  -- Tasks waiting or on workers when last heard, libraries left out.
    accounted_us / 1e6 as accounted_s,  -- Time that the manager timed: sending, receiving, worker messages, bookkeeping, polling and the application.
    quotient(accounted_s, full_wall_s) as accounted_share,  -- Share of the wall time that the manager timed.
    quotient(time_polling, accounted_us) as polling_share,  -- Share of the manager's timed life spent waiting for workers, which is time to spare.
    quotient(time_send, accounted_us) as send_share,  -- Share of the manager's timed life spent matching and sending tasks.
    quotient(time_receive, accounted_us) as receive_share,  -- Share of the manager's timed life spent fetching outputs.
    quotient(time_status_msgs, accounted_us) as status_share,  -- Share of the manager's timed life spent on worker messages.
    quotient(time_internal, accounted_us) as internal_share,  -- Share of the manager's timed life spent on bookkeeping.
    quotient(time_application, accounted_us) as application_share,  -- Share of the manager's timed life spent in the application.
    send_share + receive_share + status_share + coalesce(internal_share, 0)
        as busy_share,  -- Share of the manager's whole life spent sending, receiving, on messages and on bookkeeping.
    coalesce(busy_share_at_work, busy_share) as manager_busy_share,  -- Share of the manager's time spent sending, receiving, on messages and on bookkeeping, while it had work; of its whole life if that was not observed.
    time_polling / 1e6 as polling_s,  -- Time that the manager spent waiting for workers.
    execute_us / 1e6 as execute_s,  -- Run time of all attempts that came back.
    at_most(good_us, execute_us) / 1e6 as execute_good_s,  -- Run time of the attempts that succeeded.
    execute_s / 3600 as task_hours,  -- Run time of all attempts that came back, in hours, not weighted by cores.
    quotient(time_polling, execute_us) as polling_per_execute,  -- Polling time / execute time: scale, not waste.
    quotient(execute_s, full_wall_s) as mean_concurrency,  -- Execute time / wall time: tasks running on average, start-up included.
    case
        when observed_task_s > coalesce(execute_s, 0) / 2 then whole_tasks(mean_at_once)
        when mean_concurrency > 0 then whole_tasks(mean_concurrency)
    end as tasks_at_once,  -- Tasks running at once, as the average running task saw it; mean_concurrency if most of the work was not observed.
    share_of(good_us, execute_us) as goodput,  -- Share of the execute time that went to successes; work lost with a worker is not counted.
    tasks_succeeded,  -- Tasks that succeeded. Exit codes are heeded only with has_task_detail.
    tasks_unsuccessful,  -- Tasks that failed, leaving out libraries and cancellations. Exit codes are heeded only with has_task_detail.
    quotient(tasks_unsuccessful, tasks_succeeded::double + tasks_unsuccessful) as failure_rate,  -- Share of the finished tasks that failed, leaving out libraries and cancellations.
    coalesce(libraries_failed, not_below_zero(done_but_not_tasks)) as libraries_exited,  -- TaskVine libraries that exited or failed while their worker stayed.
    quotient(execute_s, results) as mean_task_s,  -- Mean run time of the attempts that came back.
    quotient(execute_good_s, tasks_succeeded) as mean_success_s,  -- Mean run time of the tasks that succeeded.
    case when tasks_unsuccessful > 0 then
        (execute_s - execute_good_s) / greatest(results - tasks_succeeded, tasks_unsuccessful)
    end as mean_failure_s,  -- Mean run time of the attempts that failed, retried ones included.
    3600.0 * quotient(results, full_wall_s) as tasks_per_hour,  -- Attempts that came back, per hour of wall time.
    3600.0 * quotient(tasks_succeeded, full_wall_s) as successes_per_hour,  -- Tasks that succeeded, per hour of wall time.
    quotient(bytes_sent, results) as bytes_sent_per_task,  -- File bytes sent to workers, per attempt that came back.
    quotient(bytes_received, results) as bytes_received_per_task,  -- File bytes fetched from workers, per attempt that came back.
    bytes_sent_per_task + bytes_received_per_task as bytes_per_task,  -- File bytes in both directions, per attempt that came back.
    quotient((bytes_sent::double + bytes_received) / 2 ** 20, time_send / 1e6 + time_receive / 1e6)
        as bandwidth_mb_s,  -- Bytes / (send + receive time): a floor on the link's speed.
    quotient(time_send / 1e6, tasks_dispatched) as send_per_dispatch_s,  -- Manager time spent matching and sending, per attempt dispatched.
    share_of(workers_departed, workers_joined) as worker_loss_rate,  -- Share of the workers that joined which were lost.
    86400.0 * quotient(workers_departed, full_wall_s) as workers_lost_per_day,  -- Workers lost per day of wall time.
    workers_departed,  -- Workers that were lost: they left without being released, idle or slow. With has_task_detail, those that took work along.
    coalesce(attempts_lost, not_below_zero(working.unaccounted)) as lost_attempts,  -- Attempts that never came back and were not cancelled, as after an eviction.
    share_of(lost_attempts, coalesce(attempts, working.tasks_dispatched)) as lost_attempt_rate,  -- Share of the attempts dispatched that never came back.
    share_of(working.workers_busy, working.workers_connected) as busy_worker_share,  -- Share of the workers that had a task, when the run was last seen at work.
    share_of(working.cores_inuse, working.cores_total) as cores_commitment,  -- Cores allocated / cores connected, when last seen at work.
    share_of(working.memory_inuse, working.memory_total) as memory_commitment,  -- Memory allocated / memory connected, when last seen at work.
    share_of(working.disk_inuse, working.disk_total) as disk_commitment,  -- Disk allocated / disk connected, when last seen at work.
    share_of(working.gpus_inuse, working.gpus_total) as gpus_commitment,  -- GPUs allocated / GPUs connected, when last seen at work.
    columns(counter_fields()),
    columns(gauge_fields())
from parts
