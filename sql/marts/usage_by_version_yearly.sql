-- Runs, tasks, hours and bytes, foremen left out. One row per reporting year, system and version of CCTools.
select
    label_year as year,  -- The calendar year in which the reporting year begins, UTC; the setting year_start_month says when.
    label_system as system,  -- work_queue or taskvine.
    label as version,  -- Version of the managers; NULL for logs, which name none.
    * exclude (label, label_system, label_year)
from usage_by('version', yearly := true)
order by year, core_hours_allocated desc nulls last, system, version
