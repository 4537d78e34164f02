-- Failed attempts, counted by how they ended. One row per run, host, category and ending.
-- incremental: run_id
-- requires: attempts
select
    run_id, host_label, category, exhausted,
    ending_of(result, exit_code) as ending,
    meaning_of(result, exit_code) as meaning,
    count(*) as failures,
    sum(millionths(run_s)) / 1e6 as run_s,
    min(task_id, 3) as task_ids,
    min(dispatched_at) as first_at,
    max(ended_at) as last_at
from attempts
semi join changed_runs using (run_id)
where outcome = 'failed' and not is_library
group by all
