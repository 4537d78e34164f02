-- Runs in which a counter falls, or rises faster than is possible. Nearly all runs are sound, and this test is far
-- cheaper than a repair. One row per such run.
-- incremental: run_id
with rises as (
    select
        run_id,
        age_s,
        lag(run_id) over in_order = run_id as has_earlier,
        greatest((at_us - lag(at_us) over in_order) / 1e6, age_s - lag(age_s) over in_order) as seconds,
        lag(tasks_on_workers) over in_order as tasks_before,
        columns(span_counters()) - lag(columns(span_counters()) ignore nulls) over in_order
    from int_span_levels
    semi join changed_runs using (run_id)
    window in_order as (order by run_id, at_us)
)

select distinct run_id
from rises
where has_earlier and greatest(unpack(
    columns(span_counters()) < 0
    or columns(span_counters()) > most_rise(
        alias(columns(span_counters())), seconds, age_s, tasks_before, coalesce(tasks_done, 0)
    )
))
