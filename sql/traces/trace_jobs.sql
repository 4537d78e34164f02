-- What each Hadoop job asks of the cluster, its application master excluded.
-- One row per trace and job; the copies that job.count makes share a row.
-- requires: stored_trace_files
with demand as (
    select
        trace,
        job_number,
        sum(case when attempt is null then containers else (attempt <= 1)::int end) as tasks,
        sum(containers) as containers,
        sum(containers) filter (type = 'map') as maps,
        sum(containers) filter (type = 'reduce') as reduces,
        count(*) filter (result in ('FAILED', 'KILLED')) as unsuccessful,
        round(sum(container_s), 3) as container_s,
        round(sum(memory_mb_s), 3) as memory_mb_s,
        round(sum(vcore_s), 3) as vcore_s,
        max(memory_mb) filter (containers > 0) as largest_memory_mb,
        max(vcores) filter (containers > 0) as largest_vcores,
        bool_or(fits_no_node) as fits_no_node,
        min(recorded_start_s) as first_start_s,
        max(recorded_end_s) as last_end_s
    from trace_tasks
    group by trace, job_number
)

select
    trace,
    job_number,
    line,  -- Line of the file on which the job begins.
    job_id,
    job_name,  -- Rumen's name of the job.
    queue,
    user,
    copies,  -- Identical jobs that this row stands for (job.count). Counts and sums include them all.
    submit_ms / 1000 as submit_s,  -- Submission, from the trace's second 0; NULL if it follows another job.
    after_job_id,  -- The job at whose end this one is submitted.
    coalesce(tasks, 0)::bigint as tasks,  -- Tasks. In Rumen, a task can have no container or several.
    coalesce(containers, 0)::bigint as containers,
    coalesce(maps, 0)::bigint as map_containers,  -- Containers that are maps.
    coalesce(reduces, 0)::bigint as reduce_containers,  -- Containers that are reduces.
    case when am_type is null then unsuccessful end as unsuccessful_attempts,  -- Rumen attempts failed or killed.
    container_s,
    memory_mb_s,
    vcore_s,
    largest_memory_mb,  -- Memory of the largest container.
    largest_vcores,  -- The most virtual cores of any container.
    (map_ms + reduce_ms) / 1000 as ideal_s,  -- The job's time on an unlimited cluster: longest map plus longest reduce, or a dag job's largest request delay plus duration.
    ideal_start_ms / 1000 as ideal_start_s,  -- The job's submission on an unlimited cluster; NULL if it waits for a job that never ends.
    end_ms / 1000 as stated_end_s,  -- The end that the trace states, true or not.
    coalesce(
        end_ms <= coalesce(submit_ms, 0) or stated_end_s < first_start_s or (
            -- One end for several jobs, and no container times to bear it out.
            last_end_s is null and count(*) over (partition by trace, end_ms) > 1 and end_ms is not null
        ),
        false
    ) as has_placeholder_end,  -- Whether the stated end is impossible, or shared with others in a trace with no times.
    case
        when first_start_s >= submit_s then round(first_start_s - submit_s, 3)
    end as recorded_wait_s,  -- From submission to the first container's start, where the trace records it.
    case
        when not has_placeholder_end then (end_ms - submit_ms) / 1000
    end as recorded_s,  -- From submission to the stated end, unless that is a placeholder.
    coalesce(first_start_s < submit_s, false) as starts_early,  -- Whether a container starts before submission.
    job_id is not null
    and count(*) over (partition by trace, job_id) > 1 as has_repeated_id,  -- Whether another job has this id.
    coalesce(fits_no_node, false) as fits_no_node,
    outcome,  -- How a Rumen job ended.
    am_type,  -- The kind of application master: mapreduce, stream or dag.
    am_memory_mb,  -- Memory of the application master's container.
    am_vcores,  -- Virtual cores of the application master's container.
    extra  -- JSON of an SLS job's other keys.
from int_trace_jobs
left join demand using (trace, job_number)
