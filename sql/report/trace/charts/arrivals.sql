-- Jobs submitted so far, in at most 200 points. at_ms counts from the trace's second 0.
select trace_id, round(1000 * at_s)::bigint as at_ms, jobs_so_far
from trace_arrivals
inner join traces using (trace)
where scope = 'trace' and last_submit_s > first_submit_s
qualify at_s = first_submit_s or at_s = max(at_s) over (
    partition by trace, ceil(199 * (at_s - first_submit_s) / (last_submit_s - first_submit_s))
)
