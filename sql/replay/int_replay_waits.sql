-- Which attempt cannot start before which has ended. One row per such pair.
-- incremental: run_id
-- requires: attempts
with own as not materialized (
    from int_replay_attempts semi join changed_runs using (run_id)
),

retries as (
    select later.run_id, later.position, earlier.position as after_position, earlier.ended_s as cleared_s
    from own as later
    inner join own as earlier
        on later.run_id = earlier.run_id and later.task_id = earlier.task_id and later.attempt = earlier.attempt + 1
    where later.attempt > 1
),

inputs as (
    select reader.run_id, reader.position, maker.position as after_position, maker.ended_s as cleared_s
    from task_dependencies as files
    inner join own as reader on files.run_id = reader.run_id and files.task_id = reader.task_id and reader.attempt = 1
    inner join own as maker on files.run_id = maker.run_id and files.depends_on = maker.task_id and maker.is_result
),

grouped as (
    from own semi join (from int_replay_workers where takes_turns) using (run_id, worker_number)
),

-- A task group is dispatched whole, and each of its tasks starts when the one before has finished.
turns as (
    select later.run_id, later.position, earlier.position as after_position, earlier.finished_s as turn_s
    from grouped as later
    asof inner join grouped as earlier
        on
            later.run_id = earlier.run_id
            and later.worker_number = earlier.worker_number
            and later.started_s >= earlier.finished_s
    where earlier.finished_s > later.dispatched_s
)

select
    run_id,
    position,
    after_position,
    max(coalesce(cleared_s, turn_s)) as cleared_s,  -- When the wait really ended.
    max(turn_s) as turn_s  -- The same, if the attempt waited for it on a worker.
from (from retries union all by name from inputs union all by name from turns)
where after_position < position
group by run_id, position, after_position
