-- Each wait of a task in the queue, and from when its inputs had been made. A task with no queued line has waited since
-- the log opened. One row per wait.
-- materialized: view
select
    run_id,
    coalesce(queued_at, case when attempt = 1 then started_at else dispatched_at end) as began_at,
    not_before(coalesce(dispatched_at, next_pass_at), began_at) as ended_at,
    at_most(not_before(began_at, inputs_made_at), ended_at) as ready_at
from int_passes
semi join changed_runs using (run_id)
anti join int_libraries using (run_id, task_id)
inner join int_task_logs using (run_id)
left join int_graph_facts using (run_id, task_id)
where queued_at is not null or dispatched_at is not null
