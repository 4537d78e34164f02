-- Each attempt from when the manager began to send it, which counts as staging, to its end.
-- Its worker has room for `lanes` like it at once.
-- requires: int_attempt_lanes
-- follows from: attempts, workers
select
    run_id,
    dispatched_at - to_microseconds(round(1e6 * coalesce(send_s, 0))::bigint) as step_at,
    dispatched_at + to_microseconds(round(1e6 * held_s)::bigint) as step_end_at,
    task_id,
    category,
    drawn_outcome(outcome, counted_as) as state,
    exit_code,
    round(coalesce(staging_s + send_s, staging_s, send_s), 3) as staging_s,
    round(run_s, 3) as run_s,
    round(retrieval_s, 3) as retrieval_s,
    worker_number,
    lane,
    greatest(max(lane) over worker, floor(cores / nullif(max(cores_held) over worker, 0)))::integer as lanes
from attempts
inner join int_attempt_lanes using (run_id, task_id, attempt)
left join (select run_id, worker_number, cores from workers) using (run_id, worker_number)
window worker as (partition by run_id, worker_number)
