-- The 15 jobs of each trace that ask for most memory.
select
    trace_id, job_id, job_name, queue, copies, jobs.containers, jobs.container_s, jobs.memory_mb_s,
    jobs.largest_memory_mb, ideal_s, recorded_wait_s, recorded_s,
    count(*) over (partition by trace_id) as in_all
from trace_jobs as jobs
inner join traces using (trace)
qualify row_number() over (partition by trace_id order by jobs.memory_mb_s desc nulls last, job_number) <= 15
order by jobs.memory_mb_s desc nulls last, job_number
