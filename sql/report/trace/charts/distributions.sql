-- Each distribution in at most 100 points, its smallest and largest value among them.
-- follows from: traces
select trace_id, measure, value, share_up_to
from trace_distributions
inner join traces using (trace)
where scope = 'trace'
qualify
    value = min(value) over (partition by trace, measure)
    or value = max(value) over (partition by trace, measure, ceil(99 * share_up_to))
