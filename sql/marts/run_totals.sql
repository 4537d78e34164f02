-- Who ran what, its last known counters, its gauges before any shutdown, and the metrics that follow from them.
-- Each ratio comes from one snapshot, the last full one. `runs` adds the verdict. One row per run.
with milestones as not materialized (
    select * from int_milestones semi join changed_runs using (run_id)
),

last_known as (
    select
        run_id,
        arg_max(system, position + 1e9 * (not is_log)::int) as system,
        arg_max(columns(['project', 'owner', 'version', 'port', 'working_dir', 'my_manager']), position),
        -- A manager asked directly may know itself by another name than the catalog does.
        arg_max(columns(['name', 'address']), position + 1e9 * (lastheardfrom is not null)::int),
        -- Lean records and some logs know the start less exactly than time_when_started does.
        coalesce(min(started_at) filter (epoch_us(started_at) = time_when_started), min(started_at)) as started_at,
        min(phase_first_at) as first_seen_at,
        max(observed_at) as last_seen_at,
        max(observed_at) filter (is_full) as last_full_at,
        sum(phase_snapshots)::bigint as snapshots,
        sum(phase_snapshots * is_log::int)::bigint as log_snapshots,
        arg_max(is_shutdown, position) as has_shutdown_record,
        arg_max(try(tasks_waiting + coalesce(tasks_on_workers, tasks_running)), position) as tasks_unfinished,
        arg_max(columns(counter_fields()), position),
        arg_max(columns(gauge_fields()), position - 1e9 * is_shutdown::int)
    from milestones
    group by run_id
),

keys as (
    select
        run_id,
        min(log_project) as log_project,
        min(log_owner) as log_owner,
        list_sort(list_distinct(flatten(list(formats)))) as formats
    from int_run_keys
    group by run_id
),

last_full as (
    select distinct on (run_id)
        run_id,
        observed_at,
        time_polling as polling_us,
        time_send as send_us,
        time_receive as receive_us,
        time_status_msgs as status_us,
        time_internal as internal_us,
        time_application as application_us,
        -- A bucket that was set aside as impossible leaves the others to share the time.
        case when time_polling is not null then
            list_sum([time_send, time_receive, time_status_msgs, time_internal, time_polling, time_application])
        end::double as accounted_us,
        time_workers_execute as execute_us,
        time_workers_execute_good as good_us,
        tasks_done as done,
        -- Where TaskVine counts successes, its tasks_failed may count a failure twice.
        coalesce(not_below_zero(tasks_done - tasks_successful), tasks_failed) as failed,
        tasks_dispatched as dispatched,
        bytes_sent::double as sent,
        bytes_received::double as received,
        workers_joined as joined,
        workers_lost as lost,
        try(workers_removed - workers_released - workers_idled_out - coalesce(workers_fast_aborted, 0)) as departed
    from milestones
    order by run_id, is_full desc, position desc
),

-- A shutdown empties the workers, which would make their tasks look lost and their cores idle.
last_working as (
    select distinct on (run_id)
        run_id,
        not_below_zero(
            try(tasks_dispatched - tasks_done - tasks_on_workers)
        ) as lost_attempts,  -- Attempts that never came back, as after an eviction: dispatched - done - on workers.
        quotient(lost_attempts, tasks_dispatched) as lost_attempt_rate,  -- lost_attempts / tasks_dispatched.
        quotient(workers_busy, workers_connected) as busy_worker_share,  -- workers_busy / workers_connected.
        quotient(cores_inuse, cores_total) as cores_commitment,  -- Cores allocated / cores connected.
        quotient(memory_inuse, memory_total) as memory_commitment,  -- Memory allocated / memory connected.
        quotient(disk_inuse, disk_total) as disk_commitment,  -- Disk allocated / disk connected.
        quotient(gpus_inuse, gpus_total) as gpus_commitment  -- GPUs allocated / GPUs connected.
    from milestones
    where is_full and not is_shutdown
    order by run_id, position desc
),

metrics as (
    select
        run_id,
        seconds_between(started_at, observed_at) as full_wall_s,
        accounted_us / 1e6 as accounted_s,  -- Sum of the six buckets of manager time.
        quotient(accounted_s, full_wall_s) as accounted_share,  -- accounted_s / wall time; the rest went untimed.
        quotient(polling_us, accounted_us) as polling_share,  -- time_polling / the six buckets: time to spare.
        quotient(send_us, accounted_us) as send_share,  -- time_send / the six buckets.
        quotient(receive_us, accounted_us) as receive_share,  -- time_receive / the six buckets.
        quotient(status_us, accounted_us) as status_share,  -- time_status_msgs / the six buckets.
        quotient(internal_us, accounted_us) as internal_share,  -- time_internal / the six buckets.
        quotient(application_us, accounted_us) as application_share,  -- time_application / the six buckets.
        send_share + receive_share + status_share + coalesce(internal_share, 0)
            as busy_share,  -- The send, receive, status and internal shares together.
        polling_us / 1e6 as polling_s,  -- Time that the manager spent waiting for workers.
        execute_us / 1e6 as execute_s,  -- Run time of all retrieved attempts.
        good_us / 1e6 as execute_good_s,  -- Run time of the successful ones.
        execute_s / 3600 as task_hours,  -- execute_s in hours.
        quotient(polling_us, execute_us) as polling_per_execute,  -- Polling time / execute time: scale, not waste.
        quotient(execute_s, full_wall_s) as mean_concurrency,  -- Execute time / wall time: tasks running on average.
        quotient(good_us, execute_us) as goodput,  -- Successful / all execute time; lost work is in neither.
        not_below_zero(done - failed) as tasks_succeeded,  -- tasks_done - tasks_unsuccessful, at least 0.
        failed as tasks_unsuccessful,  -- tasks_done - tasks_successful where known, else tasks_failed.
        quotient(failed, done) as failure_rate,  -- tasks_unsuccessful / tasks_done; can exceed 1.
        quotient(execute_s, done) as mean_task_s,  -- Execute time / tasks_done.
        quotient(execute_good_s, tasks_succeeded) as mean_success_s,  -- Successful execute time / tasks_succeeded.
        quotient(execute_s - execute_good_s, failed) as mean_failure_s,  -- Other execute time / tasks_unsuccessful.
        3600.0 * quotient(done, full_wall_s) as tasks_per_hour,  -- tasks_done / wall time.
        3600.0 * quotient(tasks_succeeded, full_wall_s) as successes_per_hour,  -- tasks_succeeded / wall time.
        quotient(sent, done) as bytes_sent_per_task,  -- bytes_sent / tasks_done.
        quotient(received, done) as bytes_received_per_task,  -- bytes_received / tasks_done.
        quotient(sent + received, done) as bytes_per_task,  -- Bytes in both directions / tasks_done.
        quotient((sent + received) / 2 ** 20, send_us / 1e6 + receive_us / 1e6)
            as bandwidth_mb_s,  -- Bytes / (send + receive time): a floor on the link's speed.
        quotient(send_us / 1e6, dispatched) as send_per_dispatch_s,  -- time_send / tasks_dispatched.
        quotient(lost, joined) as worker_loss_rate,  -- workers_lost / workers_joined.
        86400.0 * quotient(lost, full_wall_s) as workers_lost_per_day,  -- workers_lost / wall time.
        not_below_zero(departed) as workers_departed  -- Workers that left without being released, idle or slow.
    from last_full
    inner join (select run_id, started_at from last_known) using (run_id)
)

select
    run_id,
    system,
    coalesce(project, log_project) as project,  -- Name in the catalog; for a lone log, from workflow.json or the path.
    coalesce(owner, log_owner) as owner,  -- Account that ran the manager.
    name as host,  -- Host of the manager, as the catalog names it.
    address,
    port,
    version,
    working_dir,
    nullif(nullif(my_manager, '127.0.0.1:-1'), '') as parent,  -- Address and port of a foreman's manager.
    parent is not null as is_foreman,  -- Whether its tasks are also counted by a parent; fleet totals leave it out.
    last_full_at is null as is_lean,  -- Whether every record lacks execute time, bytes and failures.
    started_at,
    first_seen_at,  -- Time of the first snapshot.
    last_seen_at,  -- Time of the last snapshot.
    last_full_at,  -- Time of the last full snapshot, from which the ratios come.
    seconds_between(started_at, last_seen_at) as wall_s,  -- last_seen_at - started_at.
    snapshots,  -- Distinct snapshots of the run.
    log_snapshots,  -- Those of them that are rows of a performance log.
    formats,  -- Formats of the files that tell of the run; `run_sources` lists the files.
    has_shutdown_record,  -- Whether the last snapshot is the one that a manager sends as it ends.
    tasks_unfinished,  -- Tasks waiting or on workers in the last snapshot.
    metrics.* exclude (run_id, full_wall_s),
    last_working.* exclude (run_id),
    columns(counter_fields()),
    columns(gauge_fields())
from last_known
inner join metrics using (run_id)
inner join keys using (run_id)
left join last_working using (run_id)
