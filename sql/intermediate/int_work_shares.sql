-- How the pool's core time was spent in a run's work phase, from the first dispatch to the start of the tail.
-- The four shares add up to 1. One row per run with a transactions log whose pool had cores in that phase.
-- incremental: run_id
-- requires: attempts
with clipped as (
    select *, seconds_between(greatest(observed_at, begins_at), least(until_at, ends_at)) as seconds
    from int_task_readings
    inner join (from run_wall_time where phase = 'work') using (run_id)
    semi join changed_runs using (run_id)
)

select
    run_id,
    sum((cores_staging + cores_retrieval) * seconds) / sum(cores_total * seconds) as staging_share,
    sum((cores_useful + cores_unfinished) * seconds) / sum(cores_total * seconds) as task_share,
    sum((cores_failed + cores_lost) * seconds) / sum(cores_total * seconds) as failure_share,
    not_below_zero(1 - staging_share - task_share - failure_share) as idle_share
from clipped
group by run_id
having sum(cores_total * seconds) > 0
