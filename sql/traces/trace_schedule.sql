-- Where and when the replay runs each container. A model: no heartbeats, locality, application masters or memory
-- elasticity. One row per group of containers of one task entry that start together on a node.
-- materialized: view
select
    files.trace,
    tasks.job_number,
    tasks.job_id,
    placed.copy,  -- Which copy of the job, from 1.
    tasks.queue,
    tasks.user,
    tasks.entry,
    tasks.type,
    placed.node,  -- The node, from 1.
    placed.containers,  -- Containers in the group.
    tasks.memory_mb,
    tasks.vcores,
    placed.submit_ms / 1000 as submit_s,  -- When the job was submitted, from the trace's second 0.
    placed.ready_ms / 1000 as ready_s,  -- When the containers could have started: submission plus any request delay, or for reduces the last map's end.
    placed.start_ms / 1000 as start_s,  -- When the containers start.
    (placed.start_ms + tasks.duration_ms) / 1000 as end_s  -- When the containers end.
from int_trace_placements as placed
inner join int_trace_files as files
    on placed.path = files.path and placed.member is not distinct from files.member and placed.nodes = files.nodes
inner join trace_tasks as tasks on files.trace = tasks.trace and placed.entry = tasks.entry
