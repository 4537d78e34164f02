-- By how much each counter rises from one level to the next; after its last known level that is unknown.
-- One row per row of `int_span_levels`.
-- materialized: once
select
    run_number,
    at_us,
    libraries,
    faults,
    tasks_done as done_so_far,
    lead(columns(span_counters())) over in_order - columns(span_counters()) as "\0",
    -- A failure is done a moment before it is failed, so an outcome counts for no more than any later one.
    try_cast(
        min(columns(outcome_counters())) over later
        - least(columns(outcome_counters()), min(columns(outcome_counters())) over later) as bigint
    ) as "\0"
from int_outcome_levels
window
    in_order as (partition by run_number order by at_us),
    later as (in_order rows between 1 following and unbounded following)
