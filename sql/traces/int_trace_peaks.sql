-- The most that each trace asks for at once, on an unlimited cluster. One row per trace.
-- requires: stored_trace_files
select
    trace,
    max(containers) as peak_containers,  -- The most containers that run at once on an unlimited cluster.
    max(memory_mb) as peak_memory_mb,  -- The most memory held at once on an unlimited cluster.
    max(vcores) as peak_vcores  -- The most virtual cores held at once on an unlimited cluster.
from trace_demand
where scope = 'trace'
group by trace
