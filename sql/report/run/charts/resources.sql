-- What a task was given against the most that one was measured to use, in the six categories that took most time.
-- public: resource
-- requires: task_categories where attempts_measured > 0
with measured as (
    select
        run_id,
        row_number() over (partition by run_id order by run_s desc, category) as place,
        category,
        [cores_requested, memory_requested_mb, disk_requested_mb] as requested,
        [cores_allocated, memory_allocated_mb, disk_allocated_mb] as allocated,
        [max_cores_used, max_memory_used_mb, max_disk_used_mb] as used
    from task_categories
    where attempts_measured > 0
    qualify place <= 6
)

from (
    select
        run_id, place, unnest([1, 2, 3]) as position, category, unnest(['cores', 'memory', 'disk']) as resource,
        unnest(requested) as requested, unnest(allocated) as allocated, unnest(used) as used
    from measured
)
where allocated > 0 and used is not null
