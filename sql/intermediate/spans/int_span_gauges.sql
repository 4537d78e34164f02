-- Readings thinned to spans, which begin and end at readings and tile the time in which a run was heard. A gauge holds
-- until the next reading and is kept as its integral, in gauge-seconds. One row per run and span.
-- incremental: run_id
with marked as (
    select
        *,
        -- Such an interval is a span of its own. One that crosses an hour can then be split by time exactly, and a
        -- counter that jumps or starts again takes no other work with it.
        coalesce(
            is_gap is not false
            or changes_form
            or at_us // 3600000000 != (next_us - 1) // 3600000000
            or first_dispatch_us is not null
            or has_collapsed(tasks_done, tasks_done + returned)
            or has_collapsed(time_workers_execute, time_workers_execute + executed_us)
            or executed_us > longest_run_s() * 1e6,
            false
        ) as is_alone,
        if(tasks_waiting > 0, held_us, 0) as backlog_us
    from int_bounded_intervals
),

numbered as (
    select *, sum(is_alone::int) over (rows unbounded preceding) as breaks from marked
),

spans as (
    select
        run_id,
        is_full,
        case is_gap when true then 'gap' when false then 'seen' else 'last' end as kind,
        min(at_us) as begins_us,
        coalesce(max(next_us), begins_us) as ends_us,
        count(*) as snapshots,
        sum(columns(span_gauges()) * held_us) / 1e6,
        sum(if(gpus_inuse is null, null, held_us)) as gpus_known_us,
        sum(backlog_us) / 1e6 as backlog_s,
        sum(
            columns('^(workers_(connected|busy)|tasks_(on_workers|running)|(cores|gpus|memory)_(total|inuse))$') * backlog_us
        ) / 1e6 as "backlog_\1",
        max(columns('^(workers_connected|tasks_(waiting|running)|(cores|gpus)_(inuse|total))$')) as "peak_\1",
        sum(if(is_sampled_on_events, least_placed_us - placed * held_us, 0)) / 1e6 as unsampled_task_s,
        sum(if(is_sampled_on_events, most_placed_us - least_placed_us, 0)) / 1e6 as doubtful_task_s,
        min(first_dispatch_us) as first_dispatch_us,
        max(if(returned > 0, next_us, null)) as last_result_us
    from numbered
    -- No gap is shorter than half an hour, so none can hide inside a span.
    group by run_id, at_us // least(step_us, 1800000000), breaks, is_alone, is_full, is_gap
)

select
    spans.* exclude (gpus_total, gpus_inuse, gpus_known_us),
    -- A log has no GPU columns, but the catalog's records between its rows may.
    case
        when gpus_known_us = ends_us - begins_us then columns(['gpus_total', 'gpus_inuse'])
        when is_full and kind = 'seen' then (ends_us - begins_us) * last_value(
            quotient(columns(['gpus_total', 'gpus_inuse']), gpus_known_us) ignore nulls
        ) over earlier
    end as "\0",
    -- The last reading closes the step before it.
    max(begins_us // step_us) filter (kind != 'last') over earlier as step,
    (count(*) filter (kind = 'gap') over earlier)::int as gaps_so_far
from spans
inner join int_run_bounds using (run_id)
window earlier as (partition by run_id order by begins_us, ends_us, kind = 'last' rows unbounded preceding)
