-- Reasons to doubt a trace. One row per trace and flag that applies to any of its jobs.
-- materialized: view
with from_tasks as (
    select
        trace,
        job_number,
        bool_or(is_default_size and phase is not null) as has_default_size,
        bool_or(type not in ('map', 'reduce')) as has_other_types,
        bool_or(request_delay_s > 0 and delay_ms = 0) as has_unused_delays
    from trace_tasks
    group by trace, job_number
),

checks as (
    select
        trace,
        job_number,
        job_id,
        copies,
        unnest([
            {
                'flag': 'fits_no_node', 'applies': fits_no_node,
                'message': 'A container is larger than a node, so the job can never finish.'
            },
            {
                'flag': 'never_starts', 'applies': ideal_start_s is null,
                'message': 'The job starts after one that is missing or never ends.'
            },
            {
                'flag': 'repeated_id', 'applies': has_repeated_id,
                'message': 'Jobs share an id. Each is counted; a start that names the id follows the first.'
            },
            {
                'flag': 'placeholder_end', 'applies': has_placeholder_end,
                'message': 'The stated end time is a placeholder, and is not used.'
            },
            {
                'flag': 'starts_early', 'applies': starts_early,
                'message': 'A container starts before its job is submitted, so the recorded wait is unknown.'
            },
            {
                'flag': 'default_size', 'applies': has_default_size,
                'message': 'Containers have no stated memory; 1,024 MB is assumed.'
            },
            {
                'flag': 'other_types', 'applies': has_other_types and am_type = 'mapreduce',
                'message': 'Tasks are neither maps nor reduces. Hadoop would drop them; here they run with the maps.'
            },
            {
                'flag': 'unused_delays', 'applies': has_unused_delays,
                'message': 'Request delays are not heeded, as in Hadoop, because the job is not of the type dag.'
            }
        ], recursive := true)
    from trace_jobs
    left join from_tasks using (trace, job_number)
)

select
    trace,
    flag,  -- fits_no_node, never_starts, repeated_id, placeholder_end, starts_early, default_size, other_types or unused_delays.
    sum(copies)::bigint as jobs,  -- Jobs to which the flag applies.
    arg_min(job_id, job_number) as first_job_id,  -- The first job to which the flag applies.
    message  -- What the flag means.
from checks
where applies
group by trace, flag, message
