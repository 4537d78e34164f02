-- Runs in which anything at all failed, was lost or was done twice, or that have a library, which may never start.
-- The rules about such things require this table, so that a build of untroubled runs need not plan them.
-- One row per such run.
-- incremental: run_id
select run_id
from run_totals
semi join changed_runs using (run_id)
left join (select run_id, attempts_retried, libraries from int_task_totals) using (run_id)
where
    execute_s > execute_good_s
    or greatest(
        tasks_unsuccessful, tasks_exhausted_attempts, tasks_recovery, lost_attempts, libraries_exited, attempts_retried,
        libraries
    ) > 0
