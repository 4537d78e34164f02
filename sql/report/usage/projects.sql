-- The 100 projects with most task-hours.
select *, count(*) over () as in_all
from usage_by_project
order by task_hours desc nulls last, tasks_done desc nulls last, project
limit 100
