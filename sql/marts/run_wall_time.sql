-- Where each run's wall time went, in four phases that add up to `runs.wall_s`. A run whose first dispatch was not
-- observed has no rows. One row per run and phase.
-- materialized: view
with phases as (
    select
        run_id,
        wall_s,
        unnest([1, 2, 3, 4]) as position,  -- Order of the phase, from 1 to 4.
        unnest(['start-up', 'work', 'tail', 'wrap-up']) as phase,  -- start-up, to the first dispatch; work; tail, with few tasks left; or wrap-up, after the last result.
        unnest([started_at, work_started_at, tail_started_at, wrapup_started_at]) as begins_at,  -- Start of the phase.
        unnest([work_started_at, tail_started_at, wrapup_started_at, last_seen_at]) as ends_at  -- End of the phase.
    from run_totals
    inner join int_run_phases using (run_id)
    where work_started_at is not null
)

select
    run_id,
    position,
    phase,
    begins_at,
    ends_at,
    seconds_between(begins_at, ends_at) as duration_s,  -- Length of the phase.
    quotient(duration_s, wall_s) as share  -- Length of the phase / the run's wall time.
from phases
