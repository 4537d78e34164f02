-- The 100 CCTools versions with most core-hours in the whole archive.
select *, count(*) over () as in_all
from usage_by_version
order by core_hours_allocated desc nulls last, system, version
limit 100
