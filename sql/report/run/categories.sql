-- Each run's 50 largest task categories.
select
    run_id, category, tasks_succeeded, tasks_failed, tasks_waiting, tasks_running, max_cores, max_memory,
    count(*) over (partition by run_id) as in_all
from categories
qualify row_number() over (partition by run_id order by tasks_succeeded + tasks_failed desc nulls last, category) <= 50
order by tasks_succeeded + tasks_failed desc nulls last, category
