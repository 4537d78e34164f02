-- The jobs of each trace, once, as they were read.
-- requires: stored_trace_files
select
    files.trace,
    jobs.* exclude (trace_id, path, member)
from stored_trace_jobs as jobs
inner join int_trace_files as files on jobs.path = files.path and jobs.member is not distinct from files.member
