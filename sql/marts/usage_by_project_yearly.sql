-- Runs, tasks, hours and bytes, foremen left out. One row per reporting year and project.
select
    label_year as year,  -- The calendar year in which the reporting year begins, UTC; the setting year_start_month says when.
    label as project,  -- The project; NULL for runs that name none.
    * exclude (label, label_system, label_year)
from usage_by('project', yearly := true)
order by year, core_hours_allocated desc nulls last, project
