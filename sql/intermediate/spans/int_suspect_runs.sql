-- Runs in which a counter falls, is unknown for a while, or rises faster than is possible. Nearly all runs are sound,
-- and this test is far cheaper than a repair. One row per such run.
-- materialized: once
with rises as (
    select
        run_number,
        age_s,
        lag(run_number) over in_order = run_number as has_earlier,
        greatest((at_us - lag(at_us) over in_order) / 1e6, age_s - lag(age_s) over in_order) as seconds,
        lag(tasks_on_workers) over in_order as slots_before,
        -- A level that follows an unknown one counts as a fall.
        columns(span_counters()) - coalesce(lag(columns(span_counters())) over in_order, 9223372036854775807)
    from int_span_levels
    window in_order as (order by run_number, at_us)
),

extremes as (
    select
        *,
        least(*columns(span_counters())) as least_rise,
        greatest(*columns('^(tasks|workers)_')) as events,
        greatest(*columns('^time_workers')) as execute_us
    from rises
)

select distinct run_number
from extremes
where has_earlier and (
    least_rise < 0
    or events > most_events(seconds)
    or greatest(bytes_sent, bytes_received) > most_bytes(seconds)
    or execute_us > most_execute_us(seconds, age_s, coalesce(slots_before, 0), coalesce(tasks_done, 0))
)
