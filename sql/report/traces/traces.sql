-- The 1,000 traces that ask for most memory, with their replays.
-- requires: traces
select
    trace_id, trace, format, jobs, containers, container_s, memory_mb_s, peak_memory_mb, jobs_skipped,
    nodes, node_memory_mb, node_vcores, makespan_s, lower_bound_s, memory_utilisation, stranded_share,
    count(*) over () as in_all
from traces
inner join trace_replays using (trace)
order by memory_mb_s desc nulls last, trace_id
limit 1000
