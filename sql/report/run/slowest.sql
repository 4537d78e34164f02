-- The eight attempts that held a worker longest, beside what is usual in their category.
-- requires: attempts
-- follows from: attempts, task_categories
with longest as (
    select run_id, task_id, attempt, category, host_label, outcome, staging_s, run_s, held_s
    from attempts
    where not is_library
    qualify row_number() over (partition by run_id order by held_s desc, task_id, attempt) <= 8
)

select longest.*, longest.run_s / nullif(median_run_s, 0) as times_usual
from longest
left join task_categories using (run_id, category)
order by held_s desc, task_id, attempt
