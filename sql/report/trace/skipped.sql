-- The first five jobs of each trace that could not be read.
select trace_id, line, message
from int_trace_skips
inner join traces using (trace)
qualify row_number() over (partition by trace_id order by line, message) <= 5
order by line, message
