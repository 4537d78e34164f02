-- Demand over time on an unlimited cluster. A model, not a record.
-- One row per trace, scope and instant at which the demand changes; it holds until the next row.
-- materialized: view
select
    trace,
    scope,
    name,
    at_s,
    (sum(sum(containers_change)) over so_far)::bigint as containers,  -- Containers running.
    (sum(sum(memory_change_mb)) over so_far)::double as memory_mb,  -- Memory that the running containers hold.
    (sum(sum(vcores_change)) over so_far)::double as vcores  -- Virtual cores that the running containers hold.
from trace_demand_changes
inner join int_trace_scopes using (trace, job_number)
group by trace, scope, name, at_s
window so_far as (partition by trace, scope, name order by at_s)
