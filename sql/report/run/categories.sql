-- Each run's 50 largest task categories.
-- public: max_cores, max_memory
-- follows from: categories
select
    run_id, category, tasks_succeeded, tasks_failed, tasks_waiting, tasks_running,
    regexp_extract(columns('^max_(cores|memory)$'), '^[~>]?[\d.]+$'),
    tasks_succeeded::double + tasks_failed as results,
    count(*) over (partition by run_id) as in_all
from categories
qualify row_number() over (partition by run_id order by results desc nulls last, category) <= 50
order by results desc nulls last, category
