-- Who used what in each year, and who was new?
select year, owner, is_new, runs, tasks_done, task_hours, core_hours_allocated, estimated_share
from usage_by_owner_yearly
order by year, core_hours_allocated desc nulls last, owner
