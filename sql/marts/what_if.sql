-- How long the run's finished tasks would take with more or fewer of them on workers at once. The model assumes
-- independent tasks, workers that are there from the start, and a manager that serves one task at a time.
-- One row per run and number of concurrent tasks.
-- materialized: view
with choices as (
    select
        *,
        unnest(list_distinct([1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, own_concurrency])) as concurrency  -- Tasks on workers at once.
    from run_scaling
)

select
    run_id,
    concurrency,
    predicted_duration(tasks, task_s, manager_s_per_task, tail_s, concurrency) as predicted_s,  -- Time from first dispatch to last result.
    concurrency = own_concurrency as is_own,  -- Whether this is the run's own concurrency.
    predicted_duration(tasks, task_s, manager_s_per_task, tail_s, own_concurrency) / predicted_s as speedup,  -- The prediction at the run's own concurrency / this one.
    if(concurrency < useful_concurrency, 'workers', final_limit) as limited_by  -- What sets the time: workers, manager, slowest task or tasks.
from choices
