-- The 30 categories that took most time, by the transactions log.
-- requires: task_categories
select
    run_id, category, tasks_succeeded, tasks_failed, tasks_cancelled + tasks_unfinished as tasks_other,
    median_run_s, p95_run_s, max_run_s, median_staging_s, median_queue_s, cores_allocated, memory_allocated_mb,
    count(*) over (partition by run_id) as in_all
from task_categories
qualify row_number() over (partition by run_id order by run_s desc nulls last, category) <= 30
order by run_s desc nulls last, category
