-- The year's 100 CCTools versions with most core-hours, beside their year before.
select
    now.*,
    before.tasks_done as tasks_done_before,
    before.task_hours as task_hours_before,
    before.core_hours_allocated as core_hours_allocated_before,
    count(*) over (partition by now.year) as in_all,
    row_number() over (
        partition by now.year order by now.core_hours_allocated desc nulls last, now.system, now.version
    ) as place
from usage_by_version_yearly as now
left join usage_by_version_yearly as before
    on before.year = now.year - 1 and (before.system, before.version) is not distinct from (now.system, now.version)
qualify place <= 100
order by place
