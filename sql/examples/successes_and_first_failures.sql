-- How many tasks really succeeded, and when did failures begin? CCTools counts a non-zero exit code as a success.
with first_failures as (
    select run_id, min(observed_at) as first_failure_seen_at from snapshots where tasks_failed > 0 group by run_id
)

select run_id, project, tasks_done, tasks_succeeded, tasks_unsuccessful, first_failure_seen_at
from runs
left join first_failures using (run_id)
order by tasks_unsuccessful desc nulls last, run_id
