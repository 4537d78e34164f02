-- What should my tasks ask for? What each category was given, and the most that it was measured to use.
select
    label, category, attempts_measured,
    cores_allocated, max_cores_used, memory_allocated_mb, max_memory_used_mb, disk_allocated_mb, max_disk_used_mb
from task_categories
inner join (select run_id, label from runs) using (run_id)
where attempts_measured > 0
order by label, category
