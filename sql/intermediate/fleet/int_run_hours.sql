-- What each run held and did in each hour in which it was heard. Gauges are integrals, in gauge-µs, up to the
-- last snapshot and not across gaps. One row per run and hour.
-- incremental: run_id
with pieces as (
    select
        *,
        unnest(generate_series(
            date_trunc('hour', begins_at),
            if(kind = 'seen', greatest(begins_at, ends_at - interval 1 microsecond), begins_at),
            interval 1 hour
        )) as hour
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
)

select
    run_id,
    hour,
    sum(if(begins_at >= hour, snapshots, 0))::bigint as snapshots,
    coalesce(sum(millionths(span_s * (to_fraction - from_fraction))), 0) as seen_us,
    sum(millionths(
        columns('^(workers_connected|tasks_(waiting|running)|(cores|gpus)_(inuse|total))$')
        * (to_fraction - from_fraction)
    )),
    sum(part_of(columns(['tasks_done', 'workers_lost', 'workers_departed']), from_fraction, to_fraction)),
    max(peak_workers_connected) as peak_workers_connected
from shares
group by run_id, hour
