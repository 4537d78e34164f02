-- The eight attempts that held a worker longest, beside what is usual in their category.
-- requires: attempts
-- follows from: attempts, task_categories
with floors as (
    select run_id, list_min(max(held_s, 8)) as floor_s from attempts where not is_library group by run_id
),

longest as (
    select run_id, task_id, attempt, category, host_label, outcome, staging_s, run_s, held_s
    from attempts
    inner join floors using (run_id)
    where not is_library and held_s >= floor_s
    qualify row_number() over (partition by run_id order by held_s desc, task_id, attempt) <= 8
)

select longest.*, longest.run_s / nullif(median_run_s, 0) as times_usual
from longest
left join task_categories using (run_id, category)
order by held_s desc, task_id, attempt
