-- The 10 tasks of each trace that overran their peers most.
select
    trace_id, job_id, type = 'reduce' as is_reduce, parse_filename(host) as host, duration_s, usual_s, times_usual,
    count(*) over (partition by trace_id) as in_all
from trace_stragglers
inner join traces using (trace)
qualify row_number() over (partition by trace_id order by times_usual desc, entry) <= 10
order by times_usual desc, entry
