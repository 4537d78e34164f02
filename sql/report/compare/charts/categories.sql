-- The run times of each run's twenty longest categories.
-- requires: int_later_runs, task_categories
select run_id, category, tasks, run_s, min_run_s, p25_run_s, median_run_s, p75_run_s, p95_run_s, max_run_s
from task_categories
qualify row_number() over (partition by run_id order by run_s desc, category) <= 20
