-- Runs, tasks, hours and bytes over the whole archive, foremen left out. One row per system and version of CCTools.
select
    label_system as system,  -- work_queue or taskvine.
    label as version,  -- Version of the managers; NULL for logs, which name none.
    * exclude (label, label_system, label_year)
from usage_by('version')
order by core_hours_allocated desc nulls last, system, version
