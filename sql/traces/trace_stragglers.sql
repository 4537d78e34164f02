-- Tasks with recorded times that ran at least twice as long as is usual among three or more of their job and type.
-- One row per such row of trace_tasks.
-- materialized: view
select
    trace,
    entry,
    job_number,
    job_id,
    task_id,
    type,
    host,
    result,
    containers,
    duration_s,
    median(duration_s) over peers as usual_s,  -- Median run time of the tasks of the same job and type.
    duration_s / usual_s as times_usual  -- The task's run time / usual_s.
from trace_tasks
where phase is not null and recorded_start_s is not null and recorded_end_s is not null
window peers as (partition by trace, job_number, type)
qualify count(*) over peers >= 3 and times_usual >= 2
