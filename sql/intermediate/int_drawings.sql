-- How a run's workers are drawn: attempt by attempt while its page can hold them and the eye tell them apart, else
-- merged into a grid of at most 40 rows by 150 steps. One row per run that dispatched anything.
-- incremental: run_id
-- requires: attempts
with dispatched as (
    select
        run_id,
        count(*) filter (not is_library) as attempts,
        coalesce(sum(strlen(category)) filter (not is_library), 0) as name_bytes,
        min(dispatched_at) as first_at,
        max(epoch(dispatched_at) + held_s) - epoch(first_at) as span_s
    from attempts
    semi join changed_runs using (run_id)
    group by run_id
),

pools as (
    select run_id, max(worker_number) as workers from workers semi join changed_runs using (run_id) group by run_id
)

select
    run_id,
    workers,
    attempts > 4000 or workers > 1000 or name_bytes > 100_000 as is_merged,
    if(is_merged, ceil(workers / 40), 1)::integer as workers_per_row,
    first_at,
    greatest(span_s / 150, 0.001) as step_s
from dispatched
inner join pools using (run_id)
