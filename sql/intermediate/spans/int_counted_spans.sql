-- Spans with the rise of each counter, and one more span, of the kind `before`, from a run's start to its first reading.
-- One row per run and span.
-- materialized: view
with spans as (
    select * from int_span_gauges semi join changed_runs using (run_id)
    union all by name
    select run_id, 'before' as kind, start_us as begins_us, epoch_us(first_seen_at) as ends_us, 0 as snapshots
    from int_run_bounds
    semi join changed_runs using (run_id)
)

select
    spans.*,
    (ends_us - begins_us) / 1e6 as span_s,
    coalesce(libraries, 0) as libraries,
    done_so_far,
    -- Readings of one instant share their level, so its rise belongs to the last of them.
    not_below_zero(columns(span_counters() || outcome_counters())) * (ends_us > begins_us)::int as "\0"
from spans
left join int_span_counters on spans.run_id = int_span_counters.run_id and begins_us = at_us
