-- All managers together, foremen left out. Gauges are means over the whole hour: the time average of `running_at`.
-- Lean runs add no cores or GPUs. One row per hour that the archive covers.
with totals as (
    select
        hour,
        count(run_id) as runs,
        -- With no run in the hour everything is 0; with runs that do not say, it is unknown.
        coalesce(sum(columns(* exclude (hour, run_id))), if(count(run_id) = 0, 0, null))
    from int_covered_hours
    left join (
        from int_run_hours anti join (select run_id from run_totals where is_foreman) using (run_id)
    ) using (hour)
    group by hour
)

select
    hour,  -- Start of the hour, UTC.
    runs,  -- Runs heard at any time in the hour.
    seen_us / 3.6e9 as managers,  -- Mean number of managers running; each counts until it was last heard.
    workers_connected / 3.6e9 as workers_connected,  -- Mean workers connected.
    tasks_waiting / 3.6e9 as tasks_waiting,  -- Mean tasks in the queues.
    tasks_running / 3.6e9 as tasks_running,  -- Mean tasks executing.
    cores_inuse / 3.6e9 as cores_inuse,  -- Mean cores allocated.
    cores_total / 3.6e9 as cores_total,  -- Mean cores connected.
    gpus_inuse / 3.6e9 as gpus_inuse,  -- Mean GPUs allocated.
    gpus_total / 3.6e9 as gpus_total,  -- Mean GPUs connected.
    try_cast(tasks_done as bigint) as tasks_done,  -- Attempts retrieved in the hour, while their runs were being heard.
    try_cast(workers_lost as bigint) as workers_lost  -- Connections that broke in that time.
from totals
order by hour
