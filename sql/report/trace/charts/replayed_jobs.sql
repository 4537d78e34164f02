-- The 20 jobs of each replay that took longest. Times ending in _ms count from the trace's second 0.
-- follows from: traces
select
    trace_id,
    round(1000 * submit_s)::bigint as submit_ms,
    job_number,
    copy,
    job_id,
    round(1000 * start_s)::bigint as start_ms,
    round(1000 * end_s)::bigint as end_ms,
    wait_s,
    completion_s,
    ideal_s
from trace_replay_jobs
inner join traces using (trace)
qualify row_number() over (partition by trace_id order by completion_s desc, job_number, copy) <= 20
