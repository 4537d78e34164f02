-- `usage_daily` summed over the whole archive. One row per project.
-- materialized: view
select
    label as project,  -- The project; NULL for runs that name none.
    * exclude (label, label_system)
from usage_by('project')
order by core_hours_allocated desc nulls last, project
