-- Each Hadoop trace and what it demands in all. One row per trace, however many files hold it.
-- requires: stored_trace_files
with skips as (
    select trace, count(*) as skips from int_trace_skips group by trace
)

select
    files.* exclude (policy, nodes, node_memory_mb, node_vcores, replay_error),
    totals.* exclude (trace, scope, name),
    peaks.* exclude (trace),
    coalesce(skips, 0) as jobs_skipped  -- Broken jobs, which are in `problems` and in no figure. A stretch of damage counts as one.
from int_trace_files as files
inner join int_trace_totals as totals on files.trace = totals.trace and totals.scope = 'trace'
left join int_trace_peaks as peaks on files.trace = peaks.trace
left join skips on files.trace = skips.trace
