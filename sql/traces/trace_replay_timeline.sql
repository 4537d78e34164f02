-- The cluster during the replay. One row per trace and instant at which anything changes; it holds until the next.
-- materialized: view
with changes as (
    select
        trace,
        case event when 'ready' then ready_s when 'start' then start_s else end_s end as at_s,
        sum(waits * containers)::bigint as waiting,
        sum(runs * containers)::bigint as running,
        sum(runs * containers * memory_mb)::bigint as memory_mb,
        sum(runs * containers * vcores)::bigint as vcores
    from trace_schedule
    cross join (values ('ready', 1, 0), ('start', -1, 1), ('end', 0, -1)) as events (event, waits, runs)
    group by trace, at_s
)

select
    trace,
    at_s,  -- The instant, from the trace's second 0.
    round(lead(at_s) over so_far - at_s, 3) as step_s,  -- Time until the next row.
    (sum(waiting) over so_far)::bigint as containers_waiting,  -- Containers that are ready and have no node.
    (sum(running) over so_far)::bigint as containers_running,  -- Containers on nodes.
    (sum(vcores) over so_far)::double as vcores_used,  -- Virtual cores that the running containers hold.
    (sum(memory_mb) over so_far)::double as memory_used_mb,  -- Memory that the running containers hold.
    if(
        containers_waiting > 0, nodes::double * node_memory_mb - memory_used_mb, 0
    ) as memory_stranded_mb,  -- Memory that is free while containers wait, because no job's next one fits its node.
    nodes::double * node_memory_mb - memory_used_mb - memory_stranded_mb as memory_spare_mb  -- Memory that is free while no container waits.
from changes
inner join int_trace_files using (trace)
window so_far as (partition by trace order by at_s)
