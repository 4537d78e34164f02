-- Supply against demand over a run's course. The time in a span when tasks waited and the time when none did are
-- judged apart, each by its mean gauges. Sums are of whole numbers (milliseconds, microseconds), so that the order
-- of addition cannot change them. One row per run and situation.
with bounds as (
    select *, last_seen_at - (last_seen_at - first_seen_at) / 4 as last_quarter_at
    from run_totals
    semi join changed_runs using (run_id)
),

spans as not materialized (
    select
        int_spans.*,
        -- A log gets a row just after a result, when a slot is empty. With short tasks, execute time tells the truth.
        greatest(1, case
            when 10 * mean_task_s < span_s
                then quotient(int_spans.time_workers_execute / 1e6, int_spans.tasks_on_workers)
        end) as undercount,
        least(span_s, seconds_between(last_quarter_at, ends_at)) / span_s as late_share,
        -- Nothing can be dispatched while the application has control.
        coalesce(
            int_spans.tasks_dispatched > 0 or int_spans.tasks_done > 0 or int_spans.time_application / 1e6 > span_s / 2,
            false
        ) as is_excused,
        -- A log is silent about workers that join and get no task, so its counters overrule its gauges.
        coalesce(int_spans.workers_joined > 0 and int_spans.tasks_dispatched = 0, false) as hides_workers
    from int_spans
    inner join bounds using (run_id)
    -- A first record that stands alone shows the start-up.
    where kind = 'seen' and span_s > 0 and not (begins_at = first_seen_at and int_spans.snapshots = 1)
),

parts as (
    select
        run_id, ends_at, late_share, is_excused, hides_workers, undercount,
        backlog_s as part_s,
        tasks_waiting as waiting,
        coalesce(backlog_tasks_on_workers, backlog_tasks_running) as placed,
        backlog_workers_connected as workers,
        backlog_cores_total as cores, backlog_cores_inuse as cores_held,
        backlog_gpus_total as gpus, backlog_gpus_inuse as gpus_held,
        quotient(backlog_memory_inuse, backlog_memory_total) as memory_share,
        quotient(disk_inuse, disk_total) as disk_share
    from spans
    union all
    select
        run_id, ends_at, late_share, is_excused, hides_workers, undercount,
        span_s - backlog_s,
        0 * tasks_waiting,
        coalesce(tasks_on_workers - backlog_tasks_on_workers, tasks_running - backlog_tasks_running),
        workers_connected - backlog_workers_connected,
        cores_total - backlog_cores_total, cores_inuse - backlog_cores_inuse,
        gpus_total - backlog_gpus_total, gpus_inuse - backlog_gpus_inuse,
        quotient(memory_inuse - backlog_memory_inuse, memory_total - backlog_memory_total),
        quotient(disk_inuse, disk_total)
    from spans
    union all
    -- The last snapshot counts for a millisecond, which decides only where little else was seen.
    select
        run_id, last_seen_at + interval 1 millisecond, 1, false, false, 1,
        0.001,
        tasks_waiting / 1000,
        coalesce(tasks_on_workers, tasks_running) / 1000,
        workers_connected / 1000,
        cores_total / 1000, cores_inuse / 1000,
        gpus_total / 1000, gpus_inuse / 1000,
        memory_commitment,
        disk_commitment
    from bounds
    where not has_shutdown_record
),

corrected as (
    select * replace (
        placed * undercount as placed,
        if(cores_held * undercount > cores, cores, cores_held * undercount) as cores_held
    )
    from parts
    where part_s >= 0.001
),

judged as (
    select
        *,
        case
            when waiting > 0 then case
                when workers = 0 then if(hides_workers, 'other', 'no_workers')
                when workers is null then 'other'
                when placed = 0 and not is_excused then 'nothing_placed'
                when cores_held < low * cores then 'backlog_idle'
                -- A record is often written between a result and the dispatch that refills its slot.
                when cores > 0 and cores_held * if(placed > part_s, 1 + part_s / placed, 1) >= high * cores
                    then 'backlog_full'
                else 'backlog'
            end
            when waiting is null then 'other'
            when gpus_held < low * gpus and gpus > 0 then 'idle'
            -- Spare cores beside full GPUs or full memory are of no use to anyone.
            when greatest(quotient(gpus_held, gpus), memory_share) >= high then 'other'
            when cores_held < low * cores and cores > 0 then 'idle'
            else 'other'
        end as situation
    from corrected
    cross join (select threshold('allocation.low') as low, threshold('allocation.full') as high)
)

select
    run_id,
    situation,
    max(ends_at) as until_at,
    sum(round(1000 * part_s)) as weight_ms,
    sum(round(1000 * part_s * late_share)) as late_ms,
    sum(round(1000 * columns('^(waiting|placed|workers|cores|cores_held|gpus|gpus_held)$'))) as "\1_ms",
    sum(round(1000 * placed * placed / part_s)) as placed_squared_ms,
    sum(round(1e6 * part_s * columns('^(memory|disk)_share$'))) / 1000 as "\1_ms"
from judged
group by run_id, situation
