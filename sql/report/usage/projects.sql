-- The 100 projects with most core-hours in the whole archive.
select *, count(*) over () as in_all
from usage_by_project
order by core_hours_allocated desc nulls last, tasks_done desc nulls last, project
limit 100
