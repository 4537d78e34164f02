-- The 100 CCTools versions with most task-hours.
select *, count(*) over () as in_all
from usage_by_version
order by task_hours desc nulls last, system, version
limit 100
