-- Spans with the rise of each counter, and one of the kind `before`, from a run's start to its first reading.
-- One row per run and span.
-- materialized: view
with spans as (
    select *, ends_us > begins_us as has_length from int_span_gauges
    union all by name
    select
        run_number, 'before' as kind, start_us as begins_us, epoch_us(first_seen_at) as ends_us, 0 as snapshots,
        true as has_length
    from int_run_numbers
)

select
    spans.*,
    (ends_us - begins_us) / 1e6 as span_s,
    coalesce(libraries, 0) as libraries,
    done_so_far,
    faults,
    -- Readings of one instant share their level, so its rise belongs to the last of them.
    not_below_zero(columns(span_counters() || outcome_counters())) * has_length::int as "\0"
from spans
left join int_span_counters on spans.run_number = int_span_counters.run_number and begins_us = at_us
