-- The tasks that made each file, by the task graph. One that makes a temporary file again is a recovery task.
-- One row per file and task.
-- incremental: run_id
-- requires: stored_graph_edges
select
    run_id,
    file,
    task_id,
    task_id = min(task_id) over (partition by run_id, file) as is_first,
    not is_first and starts_with(file, 'temp-') as is_recovery
from (select distinct run_id, file, task_id from changed_graph_edges where is_output)
-- A graph also has the small tasks that the manager makes for itself, as to unpack a file.
semi join int_passes using (run_id, task_id)
