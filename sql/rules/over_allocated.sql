-- Tasks hold far more than they were measured to use, while others wait for room.
-- incremental: run_id
-- requires: int_over_allocations
with costs as (
    select
        oversized.*,
        -- The share of the run's work that would no longer take up room.
        (1 - 1 / packing) * usual.run_s / nullif(succeeded_run_s + failed_run_s + lost_run_s, 0) as freed_share
    from int_over_allocations as oversized
    semi join changed_runs using (run_id)
    inner join int_task_totals using (run_id)
    inner join task_categories as usual
        on oversized.run_id = usual.run_id and oversized.category is not distinct from usual.category
    where median_queue_s >= median_run_s
    qualify row_number() over (partition by oversized.run_id order by freed_share desc, oversized.category) = 1
)

select
    run_id,
    coalesce(replayed_s, least(freed_share, 1) * work_s) as saving_s,
    replayed_s is null as saving_is_rough,
    grade_cost(saving_s, wall_s) as severity,
    'time' as concern,
    'Tasks hold far more than they use' as title,
    format(
        'Tasks{} held {} and {} MB each, and used at most {} cores and {} MB.',
        in_category(category), readable_count(cores_given, 'core'), readable_number(memory_given_mb),
        readable_number(most_cores), readable_number(most_memory_mb)
    ) || format(
        ' A worker ran {} at once, where {} would fit.',
        readable_number(tasks_per_worker), readable_number(tasks_per_worker * packing)
    ) as evidence,
    format(
        'Ask for {} and {} MB with {} and {}, or let {} size the tasks.',
        readable_count(cores_needed, 'core'), readable_number(memory_needed_mb),
        option_for(system, 'specify_cores', 'set_cores'), option_for(system, 'specify_memory', 'set_memory'),
        option_for(system, 'specify_category_mode', 'set_category_mode')
    ) as advice,
    'Had they asked for what they used' as supposing,
    'resources' as chart,
    category
from costs
inner join (select run_id, system, wall_s, work_s from run_totals) using (run_id)
left join (select run_id, saving_s as replayed_s from run_savings where cause = 'over_allocated') using (run_id)
