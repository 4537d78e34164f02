-- The largest and the longest runs.
select run_id, label, owner, started_at, wall_s, tasks_done, task_hours, tasks_at_once
from int_run_rows
where not is_foreman
qualify
    row_number() over (order by task_hours desc nulls last, run_id) <= 3
    or row_number() over (order by tasks_done desc nulls last, run_id) <= 3
    or row_number() over (order by wall_s desc nulls last, run_id) <= 3
order by task_hours desc nulls last, run_id
