-- What was running at an instant, UTC: `from running_at('2025-01-07 03:00')`. One row per run, with the gauges of its
-- latest snapshot. A run counts until it was last heard, and not during a gap. Foremen are left out.
create macro running_at(instant) as table
with alive as (
    select distinct run_id
    from stg_spans
    where kind != 'before' and (
        begins_at = instant::timestamp or (kind = 'seen' and instant::timestamp between begins_at and ends_at)
    )
),

latest as (
    select
        run_id,
        observed_at,
        -- A log has no GPU columns, but the catalog may know them.
        if(format = 'performance_log', last_value(columns('^gpus_(inuse|total)$') ignore nulls) over in_order, columns('^gpus_(inuse|total)$')),
        columns(list_filter(span_gauges(), lambda gauge: not starts_with(gauge, 'gpus_'))),
        tasks_done
    from snapshots
    semi join alive using (run_id)
    where observed_at <= instant::timestamp
    window in_order as (partition by run_id order by observed_at, tasks_done, time_polling rows unbounded preceding)
    qualify lead(true) over in_order is null
)

select run_id, system, project, owner, host, port, started_at, latest.* exclude (run_id)
from (select run_id, system, project, owner, host, port, started_at from run_totals where not is_foreman)
inner join latest using (run_id)
order by tasks_running desc nulls last, run_id;
