-- Each attempt from when the manager began to send it, which counts as staging, to its end.
-- Its worker has room for `lanes` like it at once. A task group sends a worker far more than that: they `take_turns`,
-- and share its lanes in the order in which they started.
-- requires: int_attempt_lanes
-- follows from: attempts, workers
with placed as (
    select
        *,
        floor(cores / nullif(max(cores_held) over worker, 0)) as room_for_largest,
        greatest(floor(cores / nullif(min(cores_held) over worker, 0)), 1) as room,
        max(lane) over worker as most_held,
        coalesce(cores > 0 and most_held > 3 * room and bool_or(started_at is not null) over worker, false) as take_turns,
        row_number() over (worker order by started_at, task_id, attempt) as turn
    from attempts
    inner join int_attempt_lanes using (run_id, task_id, attempt)
    left join (select run_id, worker_number, cores from workers) using (run_id, worker_number)
    window worker as (partition by run_id, worker_number)
)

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
    if(take_turns, (turn - 1) % room + 1, lane)::integer as lane,
    if(take_turns, room, greatest(most_held, room_for_largest))::integer as lanes,
    (take_turns and turn > room)::integer as waited_its_turn
from placed
