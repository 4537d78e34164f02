-- By how much each counter rises from one level to the next. Across levels that are unknown, as in lean records, it
-- rises evenly; after its last known level the rise is unknown. One row per row of `int_span_levels`.
-- materialized: view
with steady as (
    select
        run_id,
        at_us,
        libraries,
        columns(span_counters()),
        -- A failure is done a moment before it is failed, so an outcome counts for no more than any later one.
        case
            when columns(outcome_counters()) is not null then try_cast(min(columns(outcome_counters())) over later as bigint)
        end as "\0"
    from int_outcome_levels
    window later as (partition by run_id order by at_us desc rows unbounded preceding)
),

filled as (
    select
        run_id,
        at_us,
        libraries,
        case
            when at_us <= max(if(columns(span_counters() || outcome_counters()) is null, null, at_us)) over run
                then fill(columns(span_counters() || outcome_counters())) over (run order by at_us)
        end as "\0"
    from steady
    window run as (partition by run_id)
)

select
    run_id,
    at_us,
    libraries,
    tasks_done as done_so_far,
    case
        when lead(run_id) over in_order = run_id
            then lead(columns(span_counters() || outcome_counters())) over in_order
            - columns(span_counters() || outcome_counters())
    end as "\0"
from filled
window in_order as (order by run_id, at_us)
