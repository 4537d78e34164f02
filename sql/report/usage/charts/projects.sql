-- The ten projects that held most cores.
select project, core_hours_allocated, core_hours_idle
from usage_by_project
order by core_hours_allocated + core_hours_idle desc nulls last, project
limit 10
