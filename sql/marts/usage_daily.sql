-- What each run used, by day. Increases are split over the days that they span, and add up to the run's counters.
-- Foremen are left out, since their parents count the same work. One row per UTC day and run.
-- incremental: run_id
with spans as (
    select
        run_id, kind, begins_at, ends_at, span_s, cores_inuse, cores_total, gpus_inuse, gpus_total,
        tasks_done, tasks_failed, tasks_succeeded, tasks_unsuccessful, execute_us, good_us, bytes_sent, bytes_received
    from int_spans
    semi join changed_runs using (run_id)
    where kind != 'last'
),

-- Where allocation went unseen, it is estimated from the execute time and the size of the run's tasks.
pieces as (
    select
        *,
        kind != 'seen' or (cores_inuse is null and cores_per_task is not null) as is_unseen,
        is_unseen::int * execute_us as unseen_execute_us,
        coalesce(millionths(cores_inuse), cores_per_task * execute_us) as core_us,
        coalesce(millionths(gpus_inuse), gpus_per_task * execute_us) as gpu_us,
        millionths(not_below_zero(cores_total - cores_inuse)) as idle_core_us,
        millionths(not_below_zero(gpus_total - gpus_inuse)) as idle_gpu_us
    from spans
    inner join int_task_sizes using (run_id)
    anti join (select run_id from run_totals where is_foreman) using (run_id)
),

days as (
    select *, unnest(periods_reached('day', begins_at, ends_at)) as midnight from pieces
),

shares as (
    select
        *,
        coalesce(fraction_at(midnight, begins_at, ends_at), 0) as from_fraction,
        coalesce(fraction_at(midnight + interval 1 day, begins_at, ends_at), 1) as to_fraction
    from days
),

sums as (
    select
        midnight,
        run_id,
        sum(part_of(columns('^(tasks_(done|failed|succeeded|unsuccessful)|bytes_.*|.*_us)$'), from_fraction, to_fraction)),
        bool_or(is_unseen and greatest(shares.tasks_done, shares.execute_us, shares.bytes_sent) > 0) as has_unseen_work
    from shares
    group by midnight, run_id
)

select
    midnight::date as day,  -- The day, UTC.
    run_id,
    try_cast(tasks_done as bigint) as tasks_done,  -- Attempts retrieved, successful or not.
    try_cast(tasks_failed as bigint) as tasks_failed,  -- Results other than success, as the manager counts them.
    try_cast(tasks_succeeded as bigint) as tasks_succeeded,  -- Tasks that succeeded. Exit codes are heeded where there is a transactions log.
    try_cast(tasks_unsuccessful as bigint) as tasks_unsuccessful,  -- Tasks that failed, leaving out libraries and cancellations.
    execute_us / 3.6e9 as task_hours,  -- Run time of the attempts retrieved, not weighted by cores.
    at_most(good_us, execute_us) / 3.6e9 as task_hours_good,  -- Run time of the attempts that succeeded.
    core_us / 3.6e9 as core_hours_allocated,  -- Cores allocated to tasks, over time; not measured use.
    idle_core_us / 3.6e9 as core_hours_idle,  -- Cores connected and not allocated, while the run was heard.
    gpu_us / 3.6e9 as gpu_hours_allocated,  -- GPUs allocated to tasks, over time.
    idle_gpu_us / 3.6e9 as gpu_hours_idle,  -- GPUs connected and not allocated, while the run was heard.
    try_cast(bytes_sent as bigint) as bytes_sent,  -- File bytes sent to workers.
    try_cast(bytes_received as bigint) as bytes_received,  -- File bytes fetched from workers.
    unseen_execute_us / 3.6e9 as task_hours_estimated,  -- The part of task_hours from before the run was first seen, from a gap or from lean records.
    coalesce(has_unseen_work, false) as is_estimated  -- Whether any of the day's work was done while nobody watched the run, and so is spread evenly over that time.
from sums
