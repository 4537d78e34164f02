-- What each run held and did in each hour in which it was heard. Gauges are integrals, in gauge-µs, up to the
-- last reading and not across gaps. One row per run and hour.
-- incremental: run_id
with pieces as (
    select *, unnest(periods_reached('hour', begins_at, if(kind = 'seen', ends_at, begins_at))) as hour
    from int_spans
    semi join changed_runs using (run_id)
    where kind != 'before'
),

shares as (
    select
        *,
        case when kind = 'seen' then coalesce(fraction_at(hour, begins_at, ends_at), 0) end as from_fraction,
        coalesce(fraction_at(hour + interval 1 hour, begins_at, ends_at), 1) as to_fraction
    from pieces
),

sums as (
    select
        run_id,
        hour,
        coalesce(sum(millionths(span_s * (to_fraction - from_fraction))), 0) as seen_us,
        sum(millionths(columns(fleet_gauges()) * (to_fraction - from_fraction))),
        sum(part_of(columns(['tasks_done', 'workers_departed']), from_fraction, to_fraction)),
        max(peak_workers_connected) as peak_workers_connected
    from shares
    group by run_id, hour
),

heard as (
    select
        run_id,
        date_trunc('hour', observed_at) as hour,
        count(*) as snapshots,
        bool_or(format != 'performance_log') as has_catalog_record
    from changed_snapshots
    group by all
)

select
    sums.*,
    coalesce(heard.snapshots, 0) as snapshots,
    -- A log can carry a run through hours of which the catalog has nothing.
    coalesce(has_catalog_record, false) or not (log_snapshots > 0 or has_task_detail) as is_in_catalog
from sums
inner join int_run_bounds using (run_id)
left join heard using (run_id, hour)
