-- `usage_daily` summed over the whole archive. One row per owner.
-- materialized: view
select
    label as owner,  -- The owner; NULL for runs that name none.
    * exclude (label, label_system)
from usage_by('owner')
order by core_hours_allocated desc nulls last, owner
