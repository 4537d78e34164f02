-- Readings thinned to spans, which begin and end at readings and tile the time in which a run was heard. A gauge holds
-- until the next reading and is kept as its integral, in gauge-seconds. One row per run and span.
-- materialized: once
with marked as (
    select
        *,
        -- Such an interval is a span of its own. One that crosses an hour can then be split by time exactly, and a
        -- counter that jumps or starts again takes no other work with it.
        coalesce(
            is_gap is not false
            or changes_form
            or at_us // hour_us() != (next_us - 1) // hour_us()
            or first_dispatch_us is not null
            or has_collapsed(tasks_done, tasks_done + returned)
            or has_collapsed(time_workers_execute, time_workers_execute + executed_us)
            or executed_us > longest_run_s() * 1e6,
            false
        ) as is_alone,
        -- No gap is shorter than half an hour, so none can hide inside a cell.
        at_us // least(step_us, hour_us() // 2) as cell,
        is_first or lag(is_gap) over () as begins_stretch,
        if(tasks_waiting > 0, held_us, 0) as backlog_us
    from int_bounded_intervals
),

numbered as (
    select
        *,
        count(case when is_alone or lag_is_alone or begins_stretch or cell != lag_cell then 1 end) over so_far
            as span_number,
        last_value(if(begins_stretch, at_us, null) ignore nulls) over so_far as stretch_us
    from (select *, lag(is_alone) over () as lag_is_alone, lag(cell) over () as lag_cell from marked)
    window so_far as (rows unbounded preceding)
)

select
    any_value(run_number) as run_number,
    any_value(is_full) as is_full,
    case any_value(is_gap) when true then 'gap' when false then 'seen' else 'last' end as kind,
    any_value(stretch_us) as stretch_us,
    -- The last reading closes the step before it.
    any_value(if(next_us is null and not begins_stretch, previous_us, at_us) // step_us) as step,
    min(at_us) as begins_us,
    coalesce(max(next_us), begins_us) as ends_us,
    count(*) as snapshots,
    sum(columns(span_gauges()) * held_us) / 1e6,
    sum(backlog_us) / 1e6 as backlog_s,
    sum(
        columns('^(workers_(connected|busy)|tasks_(on_workers|running)|(cores|gpus|memory)_(total|inuse))$')
        * backlog_us
    ) / 1e6 as "backlog_\1",
    max(columns(fleet_gauges())) as "peak_\0",
    sum(if(is_sampled_on_events, least_placed_us - placed * held_us, null)) / 1e6 as unsampled_task_s,
    sum(if(is_sampled_on_events, most_placed_us - least_placed_us, null)) / 1e6 as doubtful_task_s,
    min(first_dispatch_us) as first_dispatch_us,
    max(if(returned > 0, next_us, null)) as last_result_us
from numbered
group by span_number
order by span_number  -- The joins that follow mostly keep this order, which packs well and lets scans skip runs.
