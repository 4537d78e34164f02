-- The times in which each run was heard without a gap, with its gauges at either end. One row per run and stretch.
-- incremental: run_id
select
    run_id,
    min(begins_at) as begins_at,
    max(if(kind = 'gap', int_spans.begins_at, ends_at)) as ends_at,
    -- Spans do not overlap, so these numbers put them in order. Pairs would take five times as long to compare.
    arg_min_null(columns('^peak_(.*)'), epoch_us(int_spans.begins_at) + epoch_us(int_spans.ends_at)) as "first_\1",
    arg_max_null(columns('^peak_(.*)'), 2 * epoch_us(int_spans.begins_at) + (kind != 'seen')::int) as "last_\1",
    bool_or(kind = 'last') as is_last
from int_spans
semi join changed_runs using (run_id)
where kind != 'before'
group by run_id, stretch_at
