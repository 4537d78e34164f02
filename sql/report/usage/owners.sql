-- The 100 owners with most core-hours in the whole archive.
select *, count(*) over () as in_all
from usage_by_owner
order by core_hours_allocated desc nulls last, tasks_done desc nulls last, owner
limit 100
