-- The year's 100 projects with most core-hours, beside their year before.
select
    now.*,
    before.tasks_done as tasks_done_before,
    before.task_hours as task_hours_before,
    before.core_hours_allocated as core_hours_allocated_before,
    count(*) over (partition by now.year) as in_all,
    row_number() over (
        partition by now.year order by now.core_hours_allocated desc nulls last, now.tasks_done desc nulls last, now.project
    ) as place
from usage_by_project_yearly as now
left join usage_by_project_yearly as before on before.year = now.year - 1 and before.project is not distinct from now.project
qualify place <= 100
order by place
