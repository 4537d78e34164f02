-- A run's four phases of wall time follow one another, and add up to its wall time to the microsecond.
-- incremental: run_id
select run_id, wall_s, startup_s, work_s, tail_s, wrapup_s, makespan_s
from run_totals
semi join changed_runs using (run_id)
where
    millionths(startup_s) + millionths(work_s) + millionths(tail_s) + millionths(wrapup_s) != millionths(wall_s)
    or (startup_s is null) != (wrapup_s is null)
    or (work_s is not null and millionths(work_s) + millionths(tail_s) != millionths(makespan_s))
