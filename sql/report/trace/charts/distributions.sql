-- Each distribution in about ten classes, whose bounds double, or grow faster if the values spread widely.
-- follows from: traces
-- public: measure
with classed as (
    select
        *,
        ceil(log2(nullif(value, 0))) as doublings,
        ceil((max(doublings) over whole - min(doublings) over whole + 1) / 10) as class_width
    from trace_distributions
    where scope = 'trace'
    window whole as (partition by trace, measure)
)

select
    trace_id,
    measure,
    min(value) as smallest,
    max(value) as largest,
    sum(frequency)::bigint as frequency,
    max(share_up_to) as share_up_to
from classed
inner join traces using (trace)
group by trace_id, measure, ceil(doublings / class_width)
