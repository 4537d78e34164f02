-- `usage_daily` summed over the whole archive. One row per system and version of CCTools.
-- materialized: view
select
    label_system as system,  -- work_queue or taskvine.
    label as version,  -- Version of the managers; NULL for performance logs, which name none.
    * exclude (label, label_system)
from usage_by('version')
order by core_hours_allocated desc nulls last, system, version
