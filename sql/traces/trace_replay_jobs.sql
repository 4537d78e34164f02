-- How each job fares in the replay. One row per trace, job and copy that has containers to run.
-- materialized: view
with spans as (
    select trace, job_number, copy, min(submit_s) as submit_s, min(start_s) as start_s, max(end_s) as end_s
    from trace_schedule
    group by trace, job_number, copy
)

select
    trace,
    job_number,
    job_id,
    copy,
    queue,
    user,
    spans.submit_s,  -- When it is submitted, from the trace's second 0.
    start_s,  -- When its first container starts.
    end_s,  -- When its last container ends.
    round(start_s - spans.submit_s, 3) as wait_s,  -- From submission to its first container's start.
    round(end_s - spans.submit_s, 3) as completion_s,  -- From submission to its last container's end.
    ideal_s,
    completion_s / ideal_s as slowdown  -- Completion time over the time on an unlimited cluster.
from spans
inner join trace_jobs using (trace, job_number)
