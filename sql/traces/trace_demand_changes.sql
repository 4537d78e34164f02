-- How each job's demand changes on an unlimited cluster, where all its maps start at submission and all its reduces
-- when the last map ends, and a dag job's containers after their request delays.
-- A model, not a record. One row per trace, job and instant.
-- materialized: view
with spans as (
    select tasks.*, jobs.ideal_start_ms + if(tasks.phase = 2, jobs.map_ms, tasks.delay_ms) as start_ms
    from trace_tasks as tasks
    inner join int_trace_jobs as jobs using (trace, job_number)
    where tasks.phase is not null and jobs.ideal_start_ms is not null
)

select
    trace,
    job_number,
    (start_ms + if(sign = 1, 0, duration_ms)) / 1000 as at_s,  -- The instant, from the trace's second 0.
    sum(sign * containers) as containers_change,  -- Containers that start at at_s, less those that end.
    sum(sign * containers::hugeint * memory_mb) as memory_change_mb,  -- Memory taken at at_s, less memory given back.
    sum(sign * containers::hugeint * vcores) as vcores_change  -- Virtual cores taken at at_s, less those given back.
from spans
cross join (values (1), (-1)) as edges (sign)
group by trace, job_number, at_s
