-- Intervals with two bounds on the tasks that were on workers, in task-µs. A log gets its row just after a result,
-- before a waiting task has filled the slot, so its gauges alone fall short. One row per reading, in the same order.
-- materialized: view
with caught_up as (
    -- Old Work Queue learns what a task holds only from its worker's next report. While the same tasks stay, the later
    -- row is the true one.
    select * replace (
        if(has_same_tasks, greatest(tasks_running, next_tasks_running), tasks_running) as tasks_running,
        if(has_same_tasks, at_most(greatest(cores_inuse, next_cores_inuse), cores_total), cores_inuse) as cores_inuse,
        if(has_same_tasks, at_most(greatest(memory_inuse, next_memory_inuse), memory_total), memory_inuse) as memory_inuse,
        if(has_same_tasks, at_most(greatest(disk_inuse, next_disk_inuse), disk_total), disk_inuse) as disk_inuse
    )
    from (
        select *, is_sampled_on_events and not is_gap and returned = 0 and next_placed = placed as has_same_tasks
        from int_intervals
    )
),

edges as (
    select
        *,
        tasks_waiting > 0 and (follows_a_result or tasks_with_results > 0) and dispatched > 0
        -- A dispatch gets a row of its own within seconds, so one that ends a long silence came late.
        and (returned + next_with_results > 0 or held_us < 6e6) as is_refilled,
        -- Function calls hold no cores, so these say nothing of their slots.
        case when cores_inuse >= placed then floor(quotient(cores_total * placed, cores_inuse) + 0.01) end as slots,
        at_most(
            placed - coalesce(tasks_with_results, 0) + if(is_refilled, least(dispatched, greatest(tasks_with_results, 1)), 0),
            slots
        ) as after_row,
        next_placed + (returned = 1 and coalesce(tasks_with_results, 0) = 0)::int as before_next_row,
        executed_us / greatest(1, returned + next_with_results) as task_us
    from caught_up
),

-- From empty workers: the tasks now on them began with those that have come back, or in their place.
ramps as (
    select
        *,
        least(
            held_us * greatest(before_next_row, 1),
            greatest(next_placed * task_us, executed_us + least(returned, next_placed) * task_us / 2, 0)
        ) as ramp_us,
        if(after_row = 0, ramp_us, held_us * least(after_row, greatest(before_next_row, after_row - returned)))
            as least_us
    from edges
)

select
    * exclude (is_refilled, slots, after_row, before_next_row, task_us, ramp_us, least_us),
    least_us as least_placed_us,
    greatest(least_us, held_us * greatest(after_row, before_next_row)) as most_placed_us,
    case
        when coalesce(tasks_dispatched, 0) = 0 and tasks_done = 0 and placed = 0 and not is_gap
            and (dispatched > 0 or returned > 0 or next_placed > 0)
            then next_us - (ramp_us / greatest(before_next_row, 1))::bigint
    end as first_dispatch_us
from ramps
