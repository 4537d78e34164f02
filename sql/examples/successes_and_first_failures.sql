-- How many tasks really succeeded, and when did failures begin?
-- Without a transactions log, a non-zero exit code counts as a success.
with first_failures as (
    select run_id, min(step_end_at) as first_failure_seen_at from run_timeline where tasks_unsuccessful > 0 group by run_id
)

select run_id, project, tasks_done, tasks_succeeded, tasks_unsuccessful, first_failure_seen_at
from runs
left join first_failures using (run_id)
order by tasks_unsuccessful desc nulls last, run_id
