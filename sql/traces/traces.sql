-- Each Hadoop trace and what it demands in all. One row per trace, however many files hold it.
-- materialized: view
select
    files.* exclude (policy, nodes, node_memory_mb, node_vcores, replay_error),
    totals.* exclude (trace, scope, name)
from stg_trace_files as files
inner join stg_trace_totals as totals on files.trace = totals.trace and totals.scope = 'trace'
