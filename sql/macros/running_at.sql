-- What was running at an instant, UTC: `from running_at('2025-01-07 03:00')`. One row per run, with the gauges of its
-- latest reading. A run counts until it was last heard, and not during a gap. Foremen are left out.
create macro running_at(instant) as table
with alive as (
    select run_id, begins_at
    from int_spans
    where kind != 'before' and (
        begins_at = instant::timestamp or (kind = 'seen' and instant::timestamp between begins_at and ends_at)
    )
),

recent as (
    select *, (observed_at, tasks_done, time_polling) as position
    from int_readings
    semi join alive using (run_id)
    where observed_at between (select min(begins_at) - interval 30 minutes from alive) and instant::timestamp
),

latest as (
    select
        run_id,
        max(observed_at) as observed_at,
        try_cast(arg_max_null(
            columns(list_filter(span_gauges(), lambda gauge: not starts_with(gauge, 'gpus_'))), position
        ) as bigint),
        -- A log has no GPU columns, but the catalog's records between its rows may.
        case
            when arg_max(is_full, position)
                then try_cast(arg_max(columns(['gpus_total', 'gpus_inuse']), position) as bigint)
        end as "\0",
        arg_max(tasks_done, position) as tasks_done
    from recent
    group by run_id
)

select run_id, system, project, owner, host, port, started_at, latest.* exclude (run_id)
from (select run_id, system, project, owner, host, port, started_at from run_totals where not is_foreman)
inner join latest using (run_id)
order by tasks_running desc nulls last, run_id;
