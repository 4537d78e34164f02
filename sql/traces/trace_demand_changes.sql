-- How each job's demand changes on an unlimited cluster, where all its maps start at submission and all its reduces
-- when the last map ends. A model, not a record. One row per trace, job and instant.
-- materialized: view
with spans as (
    select tasks.*, jobs.ideal_start_ms + if(tasks.phase = 2, jobs.map_ms, 0) as start_ms
    from trace_tasks as tasks
    inner join stg_trace_jobs as jobs using (trace, job_number)
    where tasks.phase is not null and jobs.ideal_start_ms is not null
)

select
    trace,
    job_number,
    (start_ms + if(sign = 1, 0, duration_ms)) / 1000 as at_s,  -- The instant, from the trace's second 0.
    sum(sign * containers) as containers_change,  -- Containers that start then, less those that end.
    sum(sign * containers::hugeint * memory_mb) as memory_change_mb,  -- The same for their memory.
    sum(sign * containers::hugeint * vcores) as vcores_change  -- The same for their virtual cores.
from spans
cross join (values (1), (-1)) as edges (sign)
group by trace, job_number, at_s
