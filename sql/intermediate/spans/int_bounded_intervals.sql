-- Intervals with two bounds on the tasks that were on workers, in task-µs. A log gets its row just after a result,
-- before a waiting task has filled the slot, so its gauges alone fall short. The bounds are NULL for other readings,
-- but for the one before a run's first dispatch. One row per reading, in the same order.
-- materialized: view
with marked as (
    -- Each `case` spares the catalog's many records a sum that only a log needs.
    select
        *,
        case when tasks_done = 0 then
            coalesce(tasks_dispatched, 0) = 0 and placed = 0 and (dispatched > 0 or returned > 0 or next_placed > 0)
        end as is_first_dispatch,
        -- Old Work Queue learns what a task holds only from its worker's next report.
        case when is_sampled_on_events then returned = 0 and next_placed = placed end as has_same_tasks,
        -- Events within seconds of a row get none of their own. Several results and then a long silence all came early.
        case when is_sampled_on_events then returned > 1 and held_us > 2 * log_pause_us() end as is_early_burst,
        -- A result that waits is fetched at once, unless the next row is the first to tell of that.
        case when is_sampled_on_events and tasks_with_results > 0 then
            returned + next_tasks_with_results > tasks_with_results
        end is true as is_result_fetched
    from int_intervals
),

edges as (
    select
        *,
        case when is_sampled_on_events or is_first_dispatch then at_most(
            placed - is_result_fetched::int + case
                when tasks_waiting > 0 and (follows_a_result or is_result_fetched) and dispatched > 0
                    -- A dispatch gets a row of its own within seconds, so one that ends a long silence came late.
                    and (returned > 0 or next_tasks_with_results > 0 or held_us < log_pause_us())
                    then 1
                else 0
            end,
            -- The slots that there are. Function calls hold no cores, so these say nothing of theirs.
            case when cores_inuse >= placed then floor(quotient(cores_total * placed, cores_inuse) + 0.01) end
        ) end as after_row,
        case when after_row is not null then
            next_placed + (returned = 1 and not is_result_fetched)::int
        end as before_next_row
    from marked
),

-- From empty workers: the tasks now on them began with those that have come back, or in their place.
ramps as (
    select
        *,
        case when after_row = 0 then
            executed_us / greatest(1, returned + coalesce(next_tasks_with_results, 0))
        end as task_us,
        case
            when after_row = 0 then held_us * least(
                greatest(before_next_row, 1),
                greatest(next_placed * task_us, executed_us + least(returned, next_placed) * task_us / 2, 0) / held_us
            )
            when after_row > 0 then held_us * least(after_row, greatest(before_next_row, after_row - returned))
        end as least_placed_us
    from edges
)

select
    * replace (
        if(is_early_burst and next_tasks_waiting < tasks_waiting, next_tasks_waiting, tasks_waiting) as tasks_waiting,
        if(has_same_tasks and next_tasks_running > tasks_running, next_tasks_running, tasks_running) as tasks_running,
        if(has_same_tasks and next_cores_inuse > cores_inuse, next_cores_inuse, cores_inuse) as cores_inuse,
        if(has_same_tasks and next_memory_inuse > memory_inuse, next_memory_inuse, memory_inuse) as memory_inuse,
        if(has_same_tasks and next_disk_inuse > disk_inuse, next_disk_inuse, disk_inuse) as disk_inuse
    ),
    case when least_placed_us is not null then
        greatest(least_placed_us, held_us * greatest(after_row, before_next_row))
    end as most_placed_us,
    case when is_first_dispatch then
        next_us - (least_placed_us / greatest(before_next_row, 1))::bigint
    end as first_dispatch_us
from ramps
