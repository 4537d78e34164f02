-- The manager's gauges and counters over time, worked out from the transactions log. A gauge is its exact mean from
-- observed_at to until_at, and a counter its value at observed_at.
-- One row per step of a run, or stretch without change.
-- incremental: run_id
-- requires: int_transactions_copies
with changes as (
    select run_id, unnest([started_at, last_seen_at]) as observed_at
    from int_task_logs
    semi join changed_runs using (run_id)
    union all by name
    from int_core_steps semi join changed_runs using (run_id)
    union all by name
    from int_gauge_steps
    union all by name
    from int_counter_steps
),

steps as (
    select run_id, observed_at, coalesce(sum(columns(* exclude (run_id, observed_at))), 0) as '\0'
    from changes
    group by run_id, observed_at
),

levels as (
    select
        run_id,
        observed_at,
        coalesce(lead(observed_at) over by_time, observed_at) as until_at,
        -- Rounding takes away what long sums of fractions leave over, so that an empty queue is 0.
        greatest(round(sum(columns(* exclude (run_id, observed_at))) over by_time, 7), 0) + 0 as '\0'
    from steps
    window by_time as (partition by run_id order by observed_at rows unbounded preceding)
)

select
    run_id,
    observed_at,
    until_at,
    tasks_waiting,
    tasks_ready,
    tasks_on_workers,
    -- An attempt with no result has no start time, and seems to run while it only waits its turn in a task group.
    tasks_running * coalesce(share_of(nullif(cores_total, 0), claimed_running), 1) as tasks_running,
    tasks_with_results,
    workers_connected,
    workers_busy,
    not_below_zero(workers_connected - workers_busy) as workers_idle,
    cores_total,
    least(cores_occupied + cores_in_reserve, cores_total) as cores_inuse,
    -- Where more is claimed than is occupied, running attempts are served first, then results, then staging.
    least(claimed_running, cores_occupied) as cores_running,
    coalesce(cores_running * quotient(claimed_failed, claimed_running), 0) as cores_failed,
    coalesce(cores_running * quotient(claimed_lost, claimed_running), 0) as cores_lost,
    coalesce(cores_running * quotient(claimed_unfinished, claimed_running), 0) as cores_unfinished,
    not_below_zero(round(cores_running - cores_failed - cores_lost - cores_unfinished, 9)) as cores_useful,
    least(claimed_retrieval, cores_occupied - cores_running) as cores_retrieval,
    cores_occupied - cores_running - cores_retrieval as cores_staging,
    cores_idle_waiting,
    not_below_zero(round(cores_total - cores_occupied - cores_idle_waiting, 9)) as cores_idle_empty,
    memory_total,
    least(memory_inuse, memory_total) as memory_inuse,
    disk_total,
    least(disk_inuse, disk_total) as disk_inuse,
    gpus_inuse,
    try_cast(columns([
        'tasks_submitted', 'tasks_dispatched', 'tasks_done', 'tasks_successful', 'tasks_failed', 'tasks_cancelled',
        'tasks_exhausted_attempts', 'tasks_recovery', 'attempts_lost', 'workers_joined', 'workers_removed',
        'workers_released', 'workers_idled_out', 'workers_fast_aborted', 'workers_lost', 'time_workers_execute',
        'time_workers_execute_good', 'bytes_sent', 'bytes_received'
    ]) as bigint) as '\0'
from levels
