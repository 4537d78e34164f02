-- Memory asked for on an unlimited cluster, split by job and by queue: the seven largest, and the rest as place 8.
-- Each of at most 200 steps shows its busiest instant. step_at and step_end_at are milliseconds.
-- follows from: traces
-- public: split
with instants as (
    select
        trace,
        at_s,
        memory_mb,
        lead(at_s) over (partition by trace order by at_s) as until_s,
        min(at_s) over (partition by trace) as first_s,
        (max(at_s) over (partition by trace) - first_s) / 100 as slot_s,
        floor((at_s - first_s) / slot_s) as slot
    from trace_demand
    where scope = 'trace'
),

steps as (
    select
        trace,
        round(1000 * min(at_s))::bigint as step_at,
        round(1000 * max(until_s))::bigint as step_end_at,
        arg_max(at_s, (memory_mb, at_s)) as at_s
    from instants
    where until_s is not null
    -- A state that outlasts its slot is a step of its own.
    group by trace, slot, floor((until_s - first_s) / slot_s) > slot
),

named as (
    select
        trace,
        job_number,
        split,
        if(split = 'job', job_id, queue) as name,
        round(sum(memory_mb_s) over (partition by trace, split, name), 3) as size
    from trace_jobs
    cross join (values ('job'), ('queue')) as splits (split)
),

placed as (
    select *, least(dense_rank() over (partition by trace, split order by size desc nulls last, name), 8) as place
    from named
),

series as (
    select distinct trace, split, place, if(place < 8, name, null) as name from placed
),

levels as (
    select
        trace,
        split,
        place,
        at_s,
        sum(sum(memory_change_mb)) over (partition by trace, split, place order by at_s) as memory_mb
    from trace_demand_changes
    inner join placed using (trace, job_number)
    group by trace, split, place, at_s
)

select
    trace_id,
    split,
    step_at,
    place,
    step_end_at,
    if(split = 'job', name, null) as job_id,
    if(split = 'queue', name, null) as queue,
    coalesce(levels.memory_mb, 0)::double as memory_mb
from steps
inner join series using (trace)
asof left join levels using (trace, split, place, at_s)
inner join traces using (trace)
