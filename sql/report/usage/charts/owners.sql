-- The ten owners who held most cores.
select owner, core_hours_allocated, core_hours_idle
from usage_by_owner
order by core_hours_allocated + core_hours_idle desc nulls last, owner
limit 10
