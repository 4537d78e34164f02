-- Each change in the cores that attempts occupy, from when the manager begins to send one until it ends. A library
-- occupies cores only until it has started; after that its calls do. Task groups and function calls claim more than a
-- worker has, and what goes beyond changes nothing. One row per change.
-- materialized: view
with stays as (
    select
        run_id,
        worker_number,
        cores,
        cores_held,
        greatest(dispatched_at - to_microseconds(coalesce(send_s * 1e6, 0)::bigint), connected_at, logs.started_at)
            as claimed_at,
        least(case when is_library then attempts.started_at end, ended_at, left_at) as freed_at
    from attempts
    semi join changed_runs using (run_id)
    inner join int_connections using (run_id, worker_number)
    inner join int_task_logs as logs using (run_id)
),

claims as (
    select
        run_id,
        worker_number,
        coalesce(cores, 0) as cores,
        unnest([claimed_at, not_before(freed_at, claimed_at)]) as changed_at,
        unnest([cores_held, -cores_held]) as change
    from stays
),

claimed as (
    select *, round(sum(change) over by_time, 6) as claimed_after, round(claimed_after - change, 6) as claimed_before
    from claims
    where changed_at is not null
    window by_time as (partition by run_id, worker_number order by changed_at rows unbounded preceding)
)

select
    run_id,
    changed_at,
    least(claimed_after, cores) - least(claimed_before, cores) as cores_occupied,
    (claimed_after > 0)::int - (claimed_before > 0)::int as workers_busy
from claimed
where cores_occupied != 0 or workers_busy != 0
