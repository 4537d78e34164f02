-- The 100 owners with most task-hours.
select *, count(*) over () as in_all
from usage_by_owner
order by task_hours desc nulls last, tasks_done desc nulls last, owner
limit 100
