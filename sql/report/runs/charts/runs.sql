-- Every run, for the list that the page's script filters and sorts. The reader's clock decides what is running.
with fired as (
    select run_id, list(rule order by rank) as rules from findings group by run_id
)

select
    run_id, label, project, owner, host, system, version, quiet_state, started_at, last_seen_at,
    wall_s, makespan_s, tasks_succeeded, tasks_done, failure_rate, task_hours, hours_lost, worst_severity, severity_rank,
    coalesce(rules, []) as rules, running_until_at
from int_run_rows
left join fired using (run_id)
