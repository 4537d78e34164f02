-- The cores and GPUs that a task of each run held on average: while the run was heard, else in its last snapshot.
-- A task holds no more than a worker has. One row per run.
-- materialized: view
with heard as (
    select
        run_id,
        sum(millionths(columns('^(cores|gpus)_(inuse|total)$'))),
        sum(millionths(columns('^(tasks_on_workers|workers_connected)$'))) filter (cores_inuse is not null)
    from int_spans
    semi join changed_runs using (run_id)
    group by run_id
),

last_seen as (
    select distinct on (run_id)
        run_id, tasks_on_workers, workers_connected, cores_inuse, cores_total, gpus_inuse, gpus_total
    from int_milestones
    semi join changed_runs using (run_id)
    where tasks_on_workers > 0 and cores_inuse is not null
    order by run_id, position desc
),

sizes as (
    select
        run_id,
        is_heard,
        at_most(quotient(cores_inuse, tasks_on_workers), quotient(cores_total, workers_connected)) as cores_per_task,
        at_most(quotient(gpus_inuse, tasks_on_workers), quotient(gpus_total, workers_connected)) as gpus_per_task
    from (select *, true as is_heard from heard union all by name select *, false as is_heard from last_seen)
)

select run_id, arg_max(columns(['cores_per_task', 'gpus_per_task']), is_heard)
from sizes
group by run_id
