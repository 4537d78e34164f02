-- The one ordered pass over readings. One row per reading, with what changed until the next, in order of run and time:
-- a window with no order of its own follows that order without another sort.
-- materialized: view
with narrow as (
    -- The other counters are fetched later, for the few readings that begin a span.
    select
        run_id,
        epoch_us(observed_at) as at_us,
        step_us,
        longest_silence_s(format, is_full, mean_spacing_s)::int as longest_s,
        is_full,
        format = 'transactions_log' as is_from_tasks,
        format = 'performance_log' and not is_overcommitted as is_sampled_on_events,
        tasks_done,
        tasks_dispatched,
        time_polling,
        time_workers_execute,
        columns(span_gauges())::float,
        coalesce(tasks_on_workers, tasks_running)::float as placed
    from int_readings
    inner join (select run_id, step_us, mean_spacing_s from int_run_bounds) using (run_id)
    order by run_id, at_us, tasks_done, time_polling
),

neighbours as (
    select
        *,
        case when lead(run_id) over () = run_id then lead(at_us) over () end as next_us,
        lead(is_full) over () != is_full or lead(is_from_tasks) over () != is_from_tasks as changes_form,
        lead(columns(['placed', 'tasks_running', 'cores_inuse', 'memory_inuse', 'disk_inuse'])) over () as "next_\0",
        coalesce(lead(tasks_with_results) over (), 0) as next_with_results,
        lead(tasks_done) over () - tasks_done as returned,
        lead(tasks_dispatched) over () - tasks_dispatched as dispatched,
        lead(time_workers_execute) over () - time_workers_execute as executed_us,
        lag(run_id) over () = run_id and tasks_done > lag(tasks_done) over () as follows_a_result
    from narrow
)

select
    * exclude (longest_s, time_polling),
    next_us - at_us > longest_s * 1000000::bigint as is_gap,
    case when not is_gap then (next_us - at_us)::double end as held_us
from neighbours
