-- The jobs of each trace, once, as they were read.
select
    files.trace,
    jobs.* exclude (trace_id, path, member)
from stored_trace_jobs as jobs
inner join stg_trace_files as files
    on jobs.trace_id = files.trace_id and jobs.path = files.path and jobs.member is not distinct from files.member
