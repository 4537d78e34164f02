-- Every run, for the list that the page's script filters and sorts.
with fired as (
    select run_id, list(rule order by rank) as rules from findings group by run_id
)

select
    run_id, project, owner, host, system, version, state, started_at, last_seen_at,
    wall_s, tasks_done, failure_rate, task_hours, hours_lost, worst_severity, severity_rank,
    coalesce(rules, []) as rules
from runs
left join fired using (run_id)
