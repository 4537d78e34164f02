-- The owner's latest 50 runs.
select
    owner, project, run_id, label, started_at, wall_s, tasks_succeeded, tasks_done, failure_rate, task_hours,
    hours_lost, worst_severity, top_rule
from int_run_rows
qualify row_number() over (partition by owner order by started_at desc, run_id) <= 50
order by started_at desc, run_id
