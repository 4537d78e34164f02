-- Hours in which many runs lost workers at once, which points at the cluster or the network, not at any one run.
-- A run is hit when it loses a large share of its workers, far above its usual rate. One row per such hour.
with hours_with_workers as not materialized (
    from int_run_hours where workers_departed is not null and (peak_workers_connected > 0 or workers_departed > 0)
),

totals as (
    select run_id, sum(seen_us) as all_seen_us, sum(workers_departed) as all_departed
    from hours_with_workers
    group by run_id
),

run_hours as (
    select
        hour,
        run_id,
        owner,
        workers_departed,
        peak_workers_connected,
        greatest(1, (all_seen_us - seen_us) / 3.6e9) as other_hours,
        (all_departed - workers_departed) / other_hours as usual_per_hour,
        workers_departed >= greatest(
            1,
            threshold('mass_loss.share_of_workers') * peak_workers_connected,
            threshold('mass_loss.times_usual') * usual_per_hour
        ) as is_hit
    from hours_with_workers
    inner join totals using (run_id)
    inner join (select run_id, owner from run_totals where not is_foreman) using (run_id)
)

select
    hour,  -- Start of the hour, UTC.
    count(*) filter (is_hit) as runs_hit,  -- Runs that lost unusually many workers.
    count(*) as runs_with_workers,  -- Runs that had workers and report their losses.
    count(distinct owner) filter (is_hit) as owners_hit,  -- Owners of the runs that lost unusually many workers.
    try_cast(sum(workers_departed) filter (is_hit) as bigint) as workers_lost,  -- Workers lost by the runs that lost unusually many, time-outs included.
    list(run_id order by run_id) filter (is_hit) as run_ids  -- The runs that lost unusually many workers.
from run_hours
group by hour
having runs_hit >= greatest(threshold('mass_loss.runs'), threshold('mass_loss.share_of_runs') * runs_with_workers)
order by hour
