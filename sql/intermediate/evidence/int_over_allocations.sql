-- Categories whose tasks were measured to need so much less than they held that a worker could run several times as
-- many. One row per run and category.
-- incremental: run_id
-- requires: attempts
with measured as (
    select
        run_id,
        category,
        count(*) as attempts_measured,
        median(cores_allocated) as cores_given,
        median(memory_allocated_mb) as memory_given_mb,
        median(disk_allocated_mb) as disk_given_mb,
        max(cores_used) as most_cores,
        max(memory_used_mb) as most_memory_mb,
        max(disk_used_mb) as most_disk_mb,
        median(workers.cores) as worker_cores,
        median(workers.memory_mb) as worker_memory_mb,
        median(workers.disk_mb) as worker_disk_mb
    from attempts
    semi join changed_runs using (run_id)
    inner join workers using (run_id, worker_number)
    where outcome = 'succeeded' and cpu_s is not null and not is_library and not is_function_call
    group by run_id, category
    -- Nothing measures the use of a GPU.
    having attempts_measured >= threshold('over_allocated.min_tasks') and coalesce(max(gpus_allocated), 0) = 0
),

needs as (
    select
        *,
        greatest(1, ceil(most_cores - 0.1)) as cores_needed,
        100 * ceil(greatest(most_memory_mb, 1) * (1 + threshold('over_allocated.margin')) / 100) as memory_needed_mb,
        100 * ceil(greatest(most_disk_mb, 1) * (1 + threshold('over_allocated.margin')) / 100) as disk_needed_mb
    from measured
    where most_cores is not null and most_memory_mb is not null
)

select
    *,
    greatest(1, floor(least(
        quotient(worker_cores, cores_given), quotient(worker_memory_mb, memory_given_mb),
        quotient(worker_disk_mb, disk_given_mb)
    ))) as tasks_per_worker,
    floor(least(
        worker_cores / cores_needed, worker_memory_mb / memory_needed_mb, worker_disk_mb / disk_needed_mb
    )) / tasks_per_worker as packing
from needs
where packing >= threshold('over_allocated.times')
