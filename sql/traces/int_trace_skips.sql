-- What the reader left out of each trace. One row per trace and skipped job.
-- requires: stored_trace_files
select files.trace, problems.line, problems.message
from stored_problems as problems
inner join int_trace_files as files
    on problems.path = files.path and problems.member is not distinct from files.member
where problems.kind = 'skipped' and not starts_with(problems.message, 'header')
