-- TaskVine runs whose counters show that they have libraries. One row per such run.
-- materialized: view
with levels as (
    select
        *,
        surplus_tasks(tasks_submitted, tasks_unfinished, tasks_done, tasks_cancelled) as surplus,
        -- A task whose result is being fetched may be counted twice for a moment.
        coalesce(tasks_with_results, 0) as in_doubt
    from int_span_levels
    where is_taskvine
)

select distinct run_number, true as has_libraries
from levels
where surplus > 0 and (
    -- Too many to be retries.
    surplus - in_doubt > tasks_done
    -- Function calls hold no cores.
    or tasks_on_workers - in_doubt > cores_inuse + 1
    -- One on each worker, and nothing else.
    or (surplus = tasks_unfinished and surplus = workers_connected)
)
