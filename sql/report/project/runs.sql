-- The project's latest 100 runs.
select
    project, owner, run_id, label, started_at, wall_s, makespan_s, tasks_done, failure_rate, task_hours, hours_lost,
    worst_severity, top_rule
from runs
qualify row_number() over (partition by project order by started_at desc, run_id) <= 100
order by started_at desc, run_id
