-- Reasons to doubt each trace.
-- public: flag, meaning
select trace_id, flag, trace_flags.jobs, first_job_id as job_id, message as meaning
from trace_flags
inner join traces using (trace)
order by flag
