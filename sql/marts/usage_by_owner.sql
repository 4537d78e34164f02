-- Runs, tasks, hours and bytes over the whole archive, foremen left out. One row per owner.
select
    label as owner,  -- The owner; NULL for runs that name none.
    * exclude (label, label_system, label_year)
from usage_by('owner')
order by core_hours_allocated desc nulls last, owner
