-- Repaired counters, and what they mean. A manager counts retries and libraries as done, cancellations and libraries
-- as failed, and workers that idle out as lost. One row per row of `int_span_levels`.
-- materialized: view
with repairs as (
    select run_id, at_us, map(list(counter), list(level)) as repaired
    from int_counter_repairs
    semi join changed_runs using (run_id)
    group by run_id, at_us
),

levels as (
    select
        run_id,
        at_us,
        system = 'taskvine' as is_taskvine,
        columns(['tasks_unfinished', 'tasks_on_workers', 'tasks_with_results', 'workers_connected', 'workers_busy']),
        cores_inuse,
        if(repaired is null, columns(span_counters()), repaired[alias(columns(span_counters()))]) as "\0"
    from int_span_levels
    semi join changed_runs using (run_id)
    left join repairs using (run_id, at_us)
),

balanced as (
    select
        *,
        -- Every task submitted is unfinished, done or cancelled, once. What is over is a retry or a library.
        coalesce(tasks_unfinished + tasks_done + coalesce(tasks_cancelled, 0) - tasks_submitted, 0) as surplus,
        not_below_zero(coalesce(
            tasks_done - tasks_successful, tasks_failed - if(is_taskvine, coalesce(tasks_cancelled, 0), 0)
        )) as failures,
        -- A library that exits and a task that fails in the queue bring no execute time.
        time_workers_execute_good >= 0.99 * time_workers_execute as is_all_time_good,
        bool_or(is_taskvine and surplus > 0 and (
            surplus - coalesce(tasks_with_results, 0) > tasks_done  -- Too many to be retries.
            or tasks_on_workers - coalesce(tasks_with_results, 0) - 1 > cores_inuse  -- Function calls hold no cores.
            or (surplus = tasks_unfinished and surplus = workers_connected)  -- One on each worker, and nothing else.
        )) over (partition by run_id) is true as has_libraries
    from levels
),

explained as (
    select
        *,
        if(has_libraries, greatest(0, least(failures, surplus - if(is_all_time_good, 0, workers_connected))), 0)
            as libraries_exited,
        -- Work Queue runs a task that came back again only if it went over a limit.
        at_most(greatest(0, surplus), if(is_taskvine and not has_libraries, null, coalesce(tasks_exhausted_attempts, 0)))
            as retries,
        if(is_all_time_good, least(coalesce(failures, 0), greatest(0, -surplus)), 0) as failed_in_queue
    from balanced
)

select
    run_id,
    at_us,
    columns(span_counters()),
    if(has_libraries, greatest(0, least(surplus - retries - libraries_exited, tasks_on_workers, workers_connected)), 0)
        as libraries,
    case when time_workers_execute is not null then not_below_zero(tasks_done - libraries_exited) end as tasks_returned,
    case
        when time_workers_execute_good = 0 and time_workers_execute > 0 and failures + retries > 0 then 0
        else coalesce(tasks_successful, not_below_zero(tasks_done - retries - failures + failed_in_queue))
    end as tasks_succeeded,
    not_below_zero(failures - libraries_exited - if(tasks_successful is null, 0, retries)) as tasks_unsuccessful,
    -- workers_lost leaves out time-outs and counts stray connections. TaskVine counts a worker that idles out once more:
    -- as released up to 7.14.5, and as lost since.
    not_below_zero(greatest(
        workers_removed::double - workers_released - workers_idled_out - coalesce(workers_fast_aborted, 0),
        at_most(
            workers_lost - if(is_taskvine and workers_lost >= workers_idled_out, workers_idled_out, 0),
            workers_removed::double - workers_released - coalesce(workers_fast_aborted, 0)
        )
    )) as workers_departed
from explained
