-- All managers together, foremen left out. Gauges are means over the part of the hour that the archive covers.
-- Lean runs add no cores or GPUs. One row per hour of which the archive knows, from the catalog or from a log.
with covered as (
    select hour, sum(overlap_us(hour, begins_at, ends_at)) as covered_us
    from (select *, unnest(periods_reached('hour', begins_at, ends_at)) as hour from int_covered_periods)
    group by hour
),

run_hours as (
    from (from int_run_hours union all by name from int_edge_hours)
    anti join (select run_id from run_totals where is_foreman) using (run_id)
),

totals as (
    select
        hour,
        covered_us,
        count(distinct run_id) as runs,
        -- With no run in the hour everything is 0; with runs that do not say, it is unknown.
        coalesce(
            sum(columns(fleet_gauges() || ['seen_us', 'tasks_done', 'workers_departed'])),
            if(count(run_id) = 0, 0, null)
        ) as "\0"
    from covered
    left join run_hours using (hour)
    group by hour, covered_us
)

select
    hour,  -- Start of the hour, UTC.
    runs,  -- Runs alive at any time in the hour.
    covered_us / 1e6 as covered_s,  -- Seconds of the hour that the archive covers, over which the means are taken.
    seen_us / covered_us as managers,  -- Mean number of managers running; each counts until it was last heard.
    workers_connected / covered_us as workers_connected,  -- Mean workers connected.
    tasks_waiting / covered_us as tasks_waiting,  -- Mean tasks in the queues.
    tasks_running / covered_us as tasks_running,  -- Mean tasks executing.
    cores_inuse / covered_us as cores_inuse,  -- Mean cores allocated.
    cores_total / covered_us as cores_total,  -- Mean cores connected.
    gpus_inuse / covered_us as gpus_inuse,  -- Mean GPUs allocated.
    gpus_total / covered_us as gpus_total,  -- Mean GPUs connected.
    try_cast(tasks_done as bigint) as tasks_done,  -- Attempts retrieved in the hour, while their runs were being heard.
    try_cast(workers_departed as bigint) as workers_lost  -- Workers that left in the hour without being released, idle or slow.
from totals
order by hour
