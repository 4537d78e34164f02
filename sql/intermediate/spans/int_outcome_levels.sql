-- Repaired counters, and what they mean. A manager counts retries and libraries as done, cancellations and libraries
-- as failed, and workers that idle out as lost. One row per row of `int_span_levels`.
-- materialized: view
with levels as (
    select
        run_number, at_us, faults, is_taskvine, tasks_unfinished, tasks_on_workers, workers_connected,
        if(repaired is null, columns(span_counters()), repaired[alias(columns(span_counters()))]) as "\0"
    from int_span_levels
    left join int_counter_repairs using (run_number, at_us)
),

balanced as (
    select
        *,
        surplus_tasks(tasks_submitted, tasks_unfinished, tasks_done, tasks_cancelled) as surplus,
        not_below_zero(coalesce(
            tasks_done - tasks_successful, tasks_failed - if(is_taskvine, coalesce(tasks_cancelled, 0), 0)
        )) as failures,
        -- A library that exits brings no execute time. Good time lags a little.
        time_workers_execute_good >= 0.99 * time_workers_execute as is_all_time_good
    from levels
    left join int_library_runs using (run_number)
),

explained as (
    select
        *,
        if(has_libraries, greatest(0, least(failures, surplus - if(is_all_time_good, 0, workers_connected))), 0)
            as libraries_exited,
        if(has_libraries, greatest(0, least(
            surplus - libraries_exited - coalesce(tasks_exhausted_attempts, 0), tasks_on_workers, workers_connected
        )), 0) as libraries,
        -- Work Queue runs a task that came back again only if it went over a limit.
        at_most(
            greatest(0, surplus - libraries_exited - libraries),
            if(is_taskvine, null, coalesce(tasks_exhausted_attempts, 0))
        ) as retries,
        -- Such a task is failed but never done, and brings no execute time.
        if(time_workers_execute_good = time_workers_execute and -surplus between 0 and failures, -surplus, 0)
            as failed_in_queue
    from balanced
)

select
    run_number,
    at_us,
    faults,
    columns(span_counters()),
    libraries,
    case when time_workers_execute is not null then not_below_zero(tasks_done - libraries_exited) end as tasks_returned,
    case
        when time_workers_execute_good = 0 and time_workers_execute > 0 and failures + retries > 0 then 0
        else coalesce(tasks_successful, not_below_zero(tasks_done - retries - failures + failed_in_queue))
    end as tasks_succeeded,
    not_below_zero(failures - libraries_exited - if(tasks_successful is null, 0, retries)) as tasks_unsuccessful,
    -- workers_lost leaves out time-outs and counts stray connections. TaskVine counts a worker that idles out
    -- once more: as released up to 7.14.5, and as lost since.
    not_below_zero(greatest(
        workers_removed::double - workers_released - workers_idled_out - coalesce(workers_fast_aborted, 0),
        at_most(
            workers_lost - if(is_taskvine and workers_lost >= workers_idled_out, workers_idled_out, 0),
            workers_removed::double - workers_released - coalesce(workers_fast_aborted, 0)
        )
    )) as workers_departed
from explained
