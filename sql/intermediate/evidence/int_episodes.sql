-- Supply against demand over a run's course, after its start-up. The time in a span when tasks waited and the time
-- when none did are judged apart, each by its mean gauges. Sums are of whole milliseconds, so that the order of
-- addition cannot change them. One row per run and unbroken stretch of one situation.
-- incremental: run_id
with bounds as (
    select *, last_seen_at - (last_seen_at - first_seen_at) / 4 as last_quarter_at
    from run_totals
    inner join (select run_id, step_us from int_run_bounds) using (run_id)
    semi join changed_runs using (run_id)
),

spans as not materialized (
    select
        int_spans.*,
        least(span_s, seconds_between(last_quarter_at, ends_at)) / span_s as late_share,
        -- A log gets a row every few seconds while tasks move, so what it counts over a long silence came at its edges.
        (has_task_detail or log_snapshots > 0) and span_s >= greatest(threshold('held.min_s'), 3 * step_us / 1e6)
            as is_silence,
        coalesce(
            -- Short tasks come and go between two snapshots.
            (not has_task_detail and not is_silence and greatest(int_spans.tasks_dispatched, int_spans.tasks_done) > 0)
            -- Nothing can be dispatched while the application has control.
            or (int_spans.time_polling + busy_us) / 1e6 < span_s / 2,
            false
        ) as is_excused,
        -- A log is silent about workers that join and get no task, so its counters overrule its gauges.
        coalesce(int_spans.workers_joined > 0 and int_spans.tasks_dispatched = 0, false) as hides_workers
    from int_spans
    inner join bounds using (run_id)
    left join (select run_id, first_dispatch_at as work_began_at from int_run_phases) using (run_id)
    where
        kind = 'seen' and span_s > 0 and is_mostly_after(begins_at, ends_at, work_began_at)
        -- A first record that stands alone shows the start-up too.
        and not (begins_at = first_seen_at and int_spans.snapshots = 1 and not has_task_detail)
),

parts as (
    select
        run_id, begins_at, ends_at, late_share, is_silence, is_excused, hides_workers,
        backlog_s as part_s,
        tasks_waiting as waiting,
        coalesce(backlog_tasks_on_workers, backlog_tasks_running) as placed,
        backlog_workers_connected as workers, backlog_workers_busy as workers_held,
        backlog_cores_total as cores, backlog_cores_inuse as cores_held,
        backlog_gpus_total as gpus, backlog_gpus_inuse as gpus_held,
        quotient(backlog_memory_inuse, backlog_memory_total) as memory_share,
        quotient(disk_inuse, disk_total) as disk_share
    from spans
    union all by name
    select
        run_id, begins_at, ends_at, late_share, is_silence, is_excused, hides_workers,
        span_s - backlog_s as part_s,
        0 * tasks_waiting as waiting,
        coalesce(tasks_on_workers - backlog_tasks_on_workers, tasks_running - backlog_tasks_running) as placed,
        workers_connected - backlog_workers_connected as workers, workers_busy - backlog_workers_busy as workers_held,
        cores_total - backlog_cores_total as cores, cores_inuse - backlog_cores_inuse as cores_held,
        gpus_total - backlog_gpus_total as gpus, gpus_inuse - backlog_gpus_inuse as gpus_held,
        quotient(memory_inuse - backlog_memory_inuse, memory_total - backlog_memory_total) as memory_share,
        quotient(disk_inuse, disk_total) as disk_share
    from spans
    union all by name
    -- The last snapshot counts for a millisecond, which decides only where little else was seen.
    select
        run_id, last_seen_at as begins_at, last_seen_at + interval 1 millisecond as ends_at,
        1 as late_share, false as is_silence, false as is_excused, false as hides_workers,
        0.001 as part_s,
        tasks_waiting / 1000 as waiting,
        coalesce(tasks_on_workers, tasks_running) / 1000 as placed,
        workers_connected / 1000 as workers, workers_busy / 1000 as workers_held,
        cores_total / 1000 as cores, cores_inuse / 1000 as cores_held,
        gpus_total / 1000 as gpus, gpus_inuse / 1000 as gpus_held,
        memory_commitment as memory_share,
        disk_commitment as disk_share
    from bounds
    where not has_shutdown_record
),

judged as (
    select
        *,
        -- The oldest logs count workers, but not their cores.
        coalesce(quotient(cores_held, cores), if(cores is null, quotient(workers_held, workers), null)) as held_share,
        case
            when waiting > 0 then case
                when workers = 0 then if(hides_workers, 'other', 'no_workers')
                when workers is null then 'other'
                when placed <= if(is_silence, part_s / 4, 0) and not is_excused then 'nothing_placed'
                -- Spare cores beside full GPUs are of no use to anyone.
                when quotient(gpus_held, gpus) >= high then 'backlog_full'
                when held_share < low then 'backlog_idle'
                -- A record is often written between a result and the dispatch that refills its slot.
                when held_share * if(placed > part_s, 1 + part_s / placed, 1) >= high then 'backlog_full'
                else 'backlog'
            end
            when waiting is null then 'other'
            when gpus_held < low * gpus and gpus > 0 then 'idle'
            when greatest(quotient(gpus_held, gpus), memory_share) >= high then 'other'
            when held_share < low then 'idle'
            else 'other'
        end as situation
    from parts
    cross join (select threshold('allocation.low') as low, threshold('allocation.full') as high)
    where part_s >= 0.001
),

-- A window with no order of its own follows this one, and needs no other sort.
broken as (
    select
        *,
        (run_id = lag(run_id) over () and situation = lag(situation) over () and begins_at <= lag(ends_at) over ())
            is not true as is_new
    from (from judged order by run_id, situation, begins_at, ends_at)
),

numbered as (
    select *, count(case when is_new then 1 end) over (rows unbounded preceding) as episode from broken
)

select
    run_id,
    situation,
    min(begins_at) as begins_at,
    max(ends_at) as ends_at,
    sum(round(1000 * part_s)) as weight_ms,
    sum(round(1000 * part_s * late_share)) as late_ms,
    sum(round(1000 * columns('^(waiting|placed|(workers|cores|gpus)(_held)?)$'))) as "\0_ms",
    sum(round(1e6 * part_s * columns('^(memory|disk)_share$'))) / 1000 as "\1_ms"
from numbered
group by run_id, situation, episode
