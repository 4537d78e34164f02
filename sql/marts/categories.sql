-- The last known figures of each task category. They need not add up to the run's own, and the entry `whole queue`,
-- which repeats the run's, is left out. One row per run and category.
-- incremental: run_id
with listed as (
    select
        run_id,
        system,
        observed_at,
        position,
        is_shutdown,
        try(from_json_strict(categories, '["json"]')) as entries
    from int_milestones
    semi join changed_runs using (run_id)
),

entries as (
    select
        * exclude (entries),
        generate_subscripts(entries, 1) as place,
        from_json(unnest(entries), '{
            "category": "text", "workers_able": "bigint",
            "tasks_done": "bigint", "tasks_successful": "bigint", "tasks_failed": "bigint", "tasks_cancelled": "bigint",
            "tasks_waiting": "bigint", "tasks_running": "bigint", "tasks_on_workers": "bigint",
            "total_tasks_complete": "bigint", "total_tasks_failed": "bigint", "total_tasks_cancelled": "bigint",
            "max_cores": "text", "max_memory": "text", "max_disk": "text", "max_gpus": "text"
        }') as entry
    from listed
)

select
    run_id,
    entry.category as category,  -- Name that the application gave; NULL before version 6.
    -- Until TaskVine 7.17 added tasks_successful, a category's tasks_done counted successes only.
    coalesce(
        entry.tasks_successful, entry.tasks_done, entry.total_tasks_complete
    ) as tasks_succeeded,  -- Attempts that succeeded.
    coalesce(
        not_below_zero(try(entry.tasks_done - entry.tasks_successful)), entry.tasks_failed, entry.total_tasks_failed
    ) as tasks_failed,  -- Attempts that failed, retried ones included.
    coalesce(entry.tasks_cancelled, entry.total_tasks_cancelled) as tasks_cancelled,
    -- A shutdown takes the workers away and puts their tasks back in the queue.
    first(entry.tasks_waiting) over at_work as tasks_waiting,
    first(entry.tasks_running) over at_work as tasks_running,
    first(entry.tasks_on_workers) over at_work as tasks_on_workers,
    first(entry.workers_able) over at_work as workers_able,
    nullif(entry.max_cores, 'na') as max_cores,  -- Most cores that a task may take; `~` marks an estimate.
    nullif(entry.max_memory, 'na') as max_memory,  -- Most memory that a task may take, in MB; `~` marks an estimate.
    nullif(entry.max_disk, 'na') as max_disk,  -- Most disk that a task may take, in MB; `~` marks an estimate.
    nullif(entry.max_gpus, 'na') as max_gpus,  -- Most GPUs that a task may take; `~` marks an estimate.
    observed_at  -- Time of the last snapshot that lists the category.
from entries
where coalesce(entry.category, tasks_succeeded::text) is not null
    and (system, entry.category) is distinct from ('work_queue', 'whole queue')
window
    same_category as (partition by run_id, entry.category, case when entry.category is null then place end),
    at_work as (same_category order by is_shutdown, position desc, place)
qualify row_number() over (same_category order by position desc, place) = 1
