-- The one ordered pass over readings. One row per reading, with what changed until the next, in order of run and time.
-- A window with no order of its own follows that order, and needs no other sort.
-- materialized: view
with narrow as (
    -- The other counters are fetched later, for the few readings that begin a span.
    select
        run_number,
        epoch_us(observed_at) as at_us,
        step_us,
        longest_silence_s(format, is_full, mean_spacing_s)::int as longest_s,
        is_full,
        format = 'transactions_log' as is_from_tasks,
        format = 'performance_log' as is_from_log,
        is_from_log and running_share is null as is_sampled_on_events,
        tasks_done,
        tasks_dispatched,
        time_workers_execute,
        columns(span_gauges())::float
    from int_readings
    inner join int_run_numbers using (run_id)
    order by run_number, at_us, tasks_done, time_polling
),

neighbours as (
    select
        *,
        coalesce(tasks_on_workers, tasks_running) as placed,
        lag(run_number) over () is distinct from run_number as is_first,
        lag(at_us) over () as previous_us,
        lag(tasks_done) over () < tasks_done as follows_a_result,
        case when lead(run_number) over () = run_number then lead(at_us) over () end as next_us,
        lead(is_full) over () != is_full or lead(is_from_tasks) over () != is_from_tasks as changes_form,
        lead(columns('^(tasks_(waiting|on_workers|running|with_results)|(cores|memory|disk)_inuse)$')) over ()
            as "next_\0",
        lead(tasks_done) over () - tasks_done as returned,
        lead(tasks_dispatched) over () - tasks_dispatched as dispatched,
        lead(time_workers_execute) over () - time_workers_execute as executed_us
    from narrow
)

select
    * exclude (longest_s, gpus_total, gpus_inuse),
    coalesce(next_tasks_on_workers, next_tasks_running) as next_placed,
    next_us - at_us > longest_s * 1000000::bigint as is_gap,
    case when not is_gap then (next_us - at_us)::double end as held_us,
    -- A log has no GPU columns, but the catalog's records between its rows may. -1 keeps another run's value out.
    nullif(
        last_value(
            coalesce(columns(['gpus_total', 'gpus_inuse']), if(is_from_log and not is_first, null, -1)) ignore nulls
        ) over (rows unbounded preceding),
        -1
    ) as "\0"
from neighbours
