-- Attempts that waited on their worker for inputs, an environment or a library. One row per attempt.
-- incremental: run_id
-- requires: attempts
with own as not materialized (
    select * from attempts semi join changed_runs using (run_id) where not is_library and staging_s is not null
),

-- A worker that is handed more than it can run, as by task groups, makes tasks wait their turn. That costs nothing.
overfilled as (
    select run_id, worker_number
    from own
    inner join (select run_id, worker_number, cores from workers) using (run_id, worker_number)
    group by run_id, worker_number, cores
    having sum(millionths(held_s * cores_held)) / 1e6
        > 1.1 * cores * seconds_between(min(dispatched_at), max(coalesce(ended_at, dispatched_at)))
)

select run_id, task_id, attempt, staging_s as delay_s
from own
anti join overfilled using (run_id, worker_number)
where staging_s >= threshold('slow_staging.min_wait_s')
