-- Runs, tasks, hours and bytes over the whole archive, foremen left out. One row per project.
select
    label as project,  -- The project; NULL for runs that name none.
    * exclude (label, label_system, label_year)
from usage_by('project')
order by core_hours_allocated desc nulls last, project
