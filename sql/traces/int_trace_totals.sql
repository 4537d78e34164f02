-- The demand of each trace, queue and user.
-- requires: stored_trace_files
select
    trace,
    scope,
    name,
    sum(copies)::bigint as jobs,  -- Jobs, copies included.
    sum(tasks)::bigint as tasks,
    sum(containers)::bigint as containers,
    round(sum(container_s), 3) as container_s,
    round(sum(memory_mb_s), 3) as memory_mb_s,
    round(sum(vcore_s), 3) as vcore_s,
    quotient(
        max(memory_mb_s / copies), round(sum(memory_mb_s), 3)
    ) as largest_job_share,  -- The share of the MB-seconds that the largest job takes.
    max(largest_memory_mb) as largest_memory_mb,
    min(ideal_start_s) as first_submit_s,  -- The first submission, from the trace's second 0.
    max(ideal_start_s) as last_submit_s,  -- The last submission, on an unlimited cluster.
    quotient(last_submit_s - first_submit_s, jobs - 1) as mean_arrival_gap_s,  -- Mean time between submissions.
    round(weighted_avg(ideal_s, copies), 3) as mean_ideal_s,  -- Mean time of a job on an unlimited cluster.
    case
        when count(ideal_start_s) = count(*) then round(
            max(ideal_start_s + ideal_s) filter (ideal_s > 0) - min(ideal_start_s) filter (ideal_s > 0), 3
        )
    end as ideal_makespan_s,  -- From the first submission to the last end, on an unlimited cluster.
    round(weighted_avg(recorded_wait_s, copies), 3) as mean_recorded_wait_s,  -- Mean wait of a job, as recorded.
    round(weighted_avg(recorded_s, copies), 3) as mean_recorded_s  -- Mean time of a job, as recorded.
from int_trace_scopes
group by trace, scope, name
