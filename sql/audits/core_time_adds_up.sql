-- The parts of a run's core time add up to what its workers offered, but for the rounding of long sums.
-- incremental: run_id
-- requires: workers
with offered as (
    select run_id, sum(cores * connected_s) as offered_core_s
    from workers
    semi join changed_runs using (run_id)
    group by run_id
)

select run_id, pool_core_s, offered_core_s
from offered
inner join run_core_time using (run_id)
inner join int_task_logs using (run_id)
where abs(pool_core_s - offered_core_s) > 1e-6 * (offered_core_s + seconds_between(started_at, last_seen_at))
