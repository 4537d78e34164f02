-- A run over time, from when it was first heard to when last, in at most some 150 steps that begin and end at readings.
-- Counters are increases, spread evenly over lean records; gauges are time-weighted means. One row per run and step.
-- materialized: view
with steps as (
    select
        run_id,
        kind = 'before' as is_before,
        kind = 'gap' as is_gap,
        min(begins_at) as step_at,
        max(ends_at) as step_end_at,
        not bool_or(is_full) as is_lean,
        sum(columns(span_gauges() || ['libraries']))
        / nullif(sum(if(columns(span_gauges() || ['libraries']) is null, 0, span_s)), 0),
        try_cast(max(case when kind != 'gap' then columns('^peak_') end) as bigint) as "\0",
        try_cast(sum(columns(span_increases())) as bigint)
    from int_spans
    group by run_id, is_before, is_gap, step, stretch_at
),

running as (
    select
        *,
        case
            when columns(span_increases()) is not null
                then try_cast(sum(columns(span_increases())) over so_far as bigint)
        end as "\0_so_far"
    from steps
    window so_far as (partition by run_id order by step_at, step_end_at, is_before desc rows unbounded preceding)
)

select
    run_id,
    step_at,  -- Start of the step.
    step_end_at,  -- End of the step, and the start of the next.
    seconds_between(step_at, step_end_at) as step_s,  -- Length of the step.
    is_gap,  -- Whether nothing was heard in this step. Increases are known; gauges, rates and ratios are NULL.
    is_lean,  -- Whether the step has only lean records.
    workers_connected,  -- Workers connected: time-weighted mean.
    workers_busy,  -- Workers with a task: time-weighted mean.
    workers_idle,  -- Workers with no task: time-weighted mean.
    workers_able,  -- Workers large enough for the largest task seen: time-weighted mean.
    libraries,  -- TaskVine libraries on workers, as the manager's counters imply: time-weighted mean. 0 with task detail, where `attempts` has them.
    tasks_waiting,  -- Tasks in the queue: time-weighted mean.
    tasks_on_workers,  -- Tasks dispatched and not yet fetched, libraries left out: time-weighted mean.
    tasks_running,  -- Tasks executing, libraries left out: time-weighted mean.
    tasks_with_results,  -- Tasks whose outputs wait to be fetched: time-weighted mean.
    cores_total,  -- Cores connected: time-weighted mean.
    cores_inuse,  -- Cores allocated: time-weighted mean.
    gpus_total,  -- GPUs connected: time-weighted mean.
    gpus_inuse,  -- GPUs allocated: time-weighted mean.
    memory_total,  -- MB of memory connected: time-weighted mean.
    memory_inuse,  -- MB of memory allocated: time-weighted mean.
    disk_total,  -- MB of disk connected: time-weighted mean.
    disk_inuse,  -- MB of disk allocated: time-weighted mean.
    inuse_cache,  -- MB of disk in the workers' caches: time-weighted mean.
    capacity_tasks,  -- Tasks that the manager thinks it could keep running: time-weighted mean.
    capacity_weighted,  -- The manager's moving average of the tasks that it could keep running: time-weighted mean.
    capacity_instantaneous,  -- Tasks that the manager could keep running, judged by the last task alone: time-weighted mean.
    peak_workers_connected,  -- Most workers at any reading of the step.
    peak_tasks_waiting,  -- Most tasks waiting at any reading of the step.
    peak_tasks_running,  -- Most tasks running at any reading of the step.
    peak_cores_inuse,  -- Most cores allocated at any reading of the step.
    tasks_submitted,  -- Tasks submitted in this step.
    tasks_dispatched,  -- Attempts sent to workers in this step.
    tasks_done,  -- Attempts retrieved, successful or not, in this step.
    tasks_failed,  -- Failures, as the manager counts them, in this step.
    tasks_succeeded,  -- Tasks that succeeded in this step.
    tasks_unsuccessful,  -- Tasks that failed in this step, leaving out libraries and cancellations.
    tasks_cancelled,  -- Tasks withdrawn in this step.
    tasks_exhausted_attempts,  -- Attempts over a resource limit in this step.
    tasks_recovery,  -- Tasks run again to restore files in this step.
    workers_joined,  -- Workers that connected in this step.
    workers_removed,  -- Workers that left for any reason in this step.
    workers_lost,  -- Connections that broke, as the manager counts them, in this step.
    workers_departed,  -- Workers lost in this step: those that left without being released, idle or slow.
    workers_released,  -- Workers that were let go in this step.
    workers_idled_out,  -- Workers that left for lack of work in this step.
    workers_fast_aborted,  -- Workers dropped for being slow in this step.
    bytes_sent,  -- File bytes sent to workers in this step.
    bytes_received,  -- File bytes fetched from workers in this step.
    time_polling / 1e6 as polling_s,  -- Manager time spent waiting for workers in this step.
    time_send / 1e6 as send_s,  -- Manager time spent sending tasks in this step.
    time_receive / 1e6 as receive_s,  -- Manager time spent fetching outputs in this step.
    time_status_msgs / 1e6 as status_s,  -- Manager time spent on worker messages in this step.
    time_internal / 1e6 as internal_s,  -- Manager time spent on bookkeeping in this step.
    time_application / 1e6 as application_s,  -- Time spent in the application in this step.
    execute_us / 1e6 as execute_s,  -- Run time of the attempts retrieved in this step.
    good_us / 1e6 as execute_good_s,  -- Run time of the successes retrieved in this step.
    time_workers_execute_exhaustion / 1e6 as execute_exhaustion_s,  -- Run time of the over-limit attempts retrieved in this step.
    tasks_submitted_so_far,  -- Tasks submitted up to step_end_at.
    tasks_dispatched_so_far,  -- Attempts sent to workers up to step_end_at.
    tasks_done_so_far,  -- Attempts retrieved, successful or not, up to step_end_at.
    tasks_failed_so_far,  -- Failures, as the manager counts them, up to step_end_at.
    tasks_succeeded_so_far,  -- Tasks that succeeded up to step_end_at.
    tasks_unsuccessful_so_far,  -- Tasks that failed up to step_end_at, leaving out libraries and cancellations.
    tasks_cancelled_so_far,  -- Tasks withdrawn up to step_end_at.
    tasks_exhausted_attempts_so_far,  -- Attempts over a resource limit up to step_end_at.
    tasks_recovery_so_far,  -- Tasks run again to restore files up to step_end_at.
    workers_joined_so_far,  -- Workers that connected up to step_end_at.
    workers_removed_so_far,  -- Workers that left for any reason up to step_end_at.
    workers_lost_so_far,  -- Connections that broke, as the manager counts them, up to step_end_at.
    workers_departed_so_far,  -- Workers lost up to step_end_at: those that left without being released, idle or slow.
    workers_released_so_far,  -- Workers that were let go up to step_end_at.
    workers_idled_out_so_far,  -- Workers that left for lack of work up to step_end_at.
    workers_fast_aborted_so_far,  -- Workers dropped for being slow up to step_end_at.
    bytes_sent_so_far,  -- File bytes sent to workers up to step_end_at.
    bytes_received_so_far,  -- File bytes fetched from workers up to step_end_at.
    time_polling_so_far / 1e6 as polling_s_so_far,  -- Manager time spent waiting for workers up to step_end_at.
    time_send_so_far / 1e6 as send_s_so_far,  -- Manager time spent sending tasks up to step_end_at.
    time_receive_so_far / 1e6 as receive_s_so_far,  -- Manager time spent fetching outputs up to step_end_at.
    time_status_msgs_so_far / 1e6 as status_s_so_far,  -- Manager time spent on worker messages up to step_end_at.
    time_internal_so_far / 1e6 as internal_s_so_far,  -- Manager time spent on bookkeeping up to step_end_at.
    time_application_so_far / 1e6 as application_s_so_far,  -- Time spent in the application up to step_end_at.
    execute_us_so_far / 1e6 as execute_s_so_far,  -- Run time of the attempts retrieved up to step_end_at.
    good_us_so_far / 1e6 as execute_good_s_so_far,  -- Run time of the successes retrieved up to step_end_at.
    time_workers_execute_exhaustion_so_far / 1e6 as execute_exhaustion_s_so_far,  -- Run time of the over-limit attempts retrieved up to step_end_at.
    case
        when not is_gap then polling_s + send_s + receive_s + status_s + coalesce(internal_s, 0) + application_s
    end as accounted_s,  -- Time that the manager timed in this step: sending, receiving, worker messages, bookkeeping, polling and the application.
    quotient(polling_s, accounted_s) as polling_share,  -- Share of the manager's time in this step spent waiting for workers, which is time to spare.
    quotient(send_s, accounted_s) as send_share,  -- Share of the manager's time in this step spent matching and sending tasks.
    quotient(receive_s, accounted_s) as receive_share,  -- Share of the manager's time in this step spent fetching outputs.
    quotient(status_s, accounted_s) as status_share,  -- Share of the manager's time in this step spent on worker messages.
    quotient(internal_s, accounted_s) as internal_share,  -- Share of the manager's time in this step spent on bookkeeping.
    quotient(application_s, accounted_s) as application_share,  -- Share of the manager's time in this step spent in the application.
    step_ratio(polling_s, execute_s, is_gap) as polling_per_execute,  -- The manager's polling time / the tasks' execute time, in this step: scale, not waste.
    step_ratio(execute_s, step_s, is_gap) as mean_concurrency,  -- Execute time / length of the step; lumpy when tasks outlast steps.
    at_most(step_ratio(execute_good_s, execute_s, is_gap), 1) as goodput,  -- Share of this step's execute time that went to successes.
    step_ratio(tasks_unsuccessful, tasks_succeeded::double + tasks_unsuccessful, is_gap) as failure_rate,  -- Share of the tasks finished in this step that failed.
    step_ratio(execute_s, tasks_returned, is_gap) as mean_task_s,  -- Mean run time of the attempts that came back in this step.
    step_ratio(3600.0 * tasks_done, step_s, is_gap) as tasks_per_hour,  -- Attempts retrieved in this step, per hour.
    step_ratio(bytes_sent, tasks_done, is_gap) as bytes_sent_per_task,  -- File bytes sent to workers, per attempt retrieved in this step.
    step_ratio(bytes_received, tasks_done, is_gap) as bytes_received_per_task,  -- File bytes fetched from workers, per attempt retrieved in this step.
    bytes_sent_per_task + bytes_received_per_task as bytes_per_task  -- File bytes in both directions, per attempt retrieved in this step.
from running
where not is_before and step_end_at > step_at
