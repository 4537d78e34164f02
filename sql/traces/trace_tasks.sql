-- What Hadoop jobs run. One row per group of equal containers in an SLS trace, or per attempt in a Rumen trace.
-- materialized: view
select
    files.trace,
    tasks.entry,  -- Position of this row among the tasks of its trace, from 1.
    tasks.job_number,  -- Position of the job in its file, from 1; job ids may repeat or be absent.
    jobs.job_id,  -- The job's id; its position from 0 if an SLS trace gives none.
    jobs.queue,  -- The queue to which the job was submitted.
    jobs.user,  -- Who submitted it.
    tasks.task_id,  -- Rumen's id of the task.
    tasks.attempt,  -- Which attempt at a Rumen task this is, from 1; 0 for a task that was never attempted.
    tasks.type,  -- map, reduce, setup, cleanup, or what else the trace says.
    tasks.phase,  -- 2 for reduces, which wait for phase 1; always 1 in a dag job. NULL if not replayed: set-up, clean-up, or no duration.
    tasks.count * jobs.copies as containers,  -- Task containers, over all copies of the job. No application masters.
    tasks.duration_ms / 1000 as duration_s,  -- Run time of each container.
    tasks.memory_mb,  -- Memory of each container.
    tasks.vcores,  -- Virtual cores of each container.
    tasks.is_default_size,  -- Whether the trace states no memory, so that the simulator's 1,024 MB is assumed.
    containers::double * tasks.duration_ms / 1000 as container_s,  -- Total run time of the containers.
    container_s * tasks.memory_mb as memory_mb_s,  -- The containers' memory times their run time.
    container_s * tasks.vcores as vcore_s,  -- The containers' virtual cores times their run time.
    containers > 0 and (
        tasks.memory_mb > files.node_memory_mb or tasks.vcores > files.node_vcores
    ) as fits_no_node,  -- Whether a container is larger than a node of the trace's cluster.
    tasks.host,  -- The host that the task wishes for (SLS) or ran on (Rumen).
    tasks.priority,  -- YARN's request priority.
    tasks.execution_type,  -- GUARANTEED or OPPORTUNISTIC.
    tasks.request_delay_ms / 1000 as request_delay_s,  -- How long after submission a dag job asks for it.
    tasks.start_ms / 1000 as recorded_start_s,  -- When the trace says that it started, from the trace's second 0.
    tasks.end_ms / 1000 as recorded_end_s,  -- When the trace says that it ended.
    case
        when tasks.start_ms >= jobs.submit_ms then (tasks.start_ms - jobs.submit_ms) / 1000
    end as recorded_wait_s,  -- From the job's submission to the recorded start; NULL if it starts before its job.
    tasks.result,  -- How a Rumen attempt ended: SUCCESS, FAILED or KILLED.
    tasks.extra,  -- JSON of an SLS task's other keys, such as c.penalty.
    tasks.duration_ms,  -- Run time of each container, as the trace counts it.
    coalesce(tasks.delay_ms, 0) as delay_ms,  -- The request delay that holds it back: 0 unless its job is a dag.
    tasks.heap_mb  -- The Java heap of a Rumen task (jobMapMB or jobReduceMB), which lies inside its container.
from stored_trace_tasks as tasks
inner join int_trace_files as files on tasks.path = files.path and tasks.member is not distinct from files.member
inner join int_trace_jobs as jobs on files.trace = jobs.trace and tasks.job_number = jobs.job_number
