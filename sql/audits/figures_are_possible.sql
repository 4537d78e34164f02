-- No run has a share outside 0 to 1, and no span a negative amount or more allocated than was connected.
-- incremental: run_id
select run_id, 'a share of the run' as figure
from run_totals
semi join changed_runs using (run_id)
where greatest(unpack(
    abs(columns('^(goodput|(failure|worker_loss|lost_attempt)_rate|(manager_)?busy_share|.*_commitment)$') - 0.5)
)) > 0.5 + 1e-9
union all by name
select run_id, 'the span from ' || begins_at as figure
from int_spans
semi join changed_runs using (run_id)
where cores_inuse > cores_total or memory_inuse > memory_total or disk_inuse > disk_total
    or least(unpack(columns(span_increases() || span_gauges()))) < 0
