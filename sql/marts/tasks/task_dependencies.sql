-- Which tasks read files that other tasks made, by the `taskgraph` beside a TaskVine log. It lists only the tasks
-- that have ended. One row per task and task that it depends on.
-- incremental: run_id
-- requires: stored_graph_edges
select distinct
    run_id,  -- The run.
    inputs.task_id,  -- The task that reads the file.
    makers.task_id as depends_on  -- The task that first made the file.
from changed_graph_edges as inputs
inner join int_file_makers as makers using (run_id, file)
where not is_output and is_first and inputs.task_id != makers.task_id
