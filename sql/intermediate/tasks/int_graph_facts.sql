-- What the task graph adds to a task: when the last of its inputs had been made, and whether it is a recovery task.
-- One row per task that has either.
-- materialized: view
with inputs as (
    select task_dependencies.run_id, task_dependencies.task_id, max(retrieved_at) as inputs_made_at
    from task_dependencies
    semi join changed_runs using (run_id)
    inner join int_passes on task_dependencies.run_id = int_passes.run_id and depends_on = int_passes.task_id
    group by all
),

recoveries as (
    select distinct run_id, task_id, is_recovery
    from int_file_makers
    semi join changed_runs using (run_id)
    where is_recovery
)

select run_id, task_id, inputs_made_at, is_recovery
from inputs
full join recoveries using (run_id, task_id)
