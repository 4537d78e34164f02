-- Usage in each month. Estimated hours are work from before a run was first seen, spread over that time.
select
    month,
    task_hours - coalesce(task_hours_estimated, 0) as task_hours_observed,
    task_hours_estimated,
    core_hours_allocated,
    core_hours_idle
from usage_monthly
