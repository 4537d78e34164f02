-- Where the pool's core time went, by the transactions log: every second of every connected core is in exactly one of
-- eight parts, which add up to pool_core_s. One row per run that has such a log.
-- incremental: run_id
-- requires: int_transactions_copies
with stretches as (
    select *, seconds_between(observed_at, until_at) as length_s
    from int_task_readings
    semi join changed_runs using (run_id)
)

select
    run_id,  -- The run.
    sum(length_s * cores_useful) as useful_core_s,  -- Core-seconds spent running attempts that succeeded.
    sum(length_s * cores_failed) as failed_core_s,  -- Core-seconds spent running attempts that failed.
    sum(length_s * cores_lost) as lost_core_s,  -- Core-seconds of attempts that were lost, handed back or cancelled.
    sum(length_s * cores_unfinished)
        as unfinished_core_s,  -- Core-seconds of attempts that were still on their workers at the end of the log.
    sum(length_s * cores_staging)
        as staging_core_s,  -- Core-seconds held for tasks and libraries that were being sent or had yet to start.
    sum(length_s * cores_retrieval)
        as retrieval_core_s,  -- Core-seconds held by finished attempts that the manager had yet to retrieve.
    sum(length_s * cores_idle_waiting)
        as idle_waiting_core_s,  -- Core-seconds idle while some task in the queue was ready to run.
    sum(length_s * cores_idle_empty) as idle_empty_core_s,  -- Core-seconds idle while no task was ready to run.
    useful_core_s + failed_core_s + lost_core_s + unfinished_core_s + staging_core_s + retrieval_core_s
    + idle_waiting_core_s + idle_empty_core_s as pool_core_s,  -- Cores times the seconds for which they were connected.
    least(sum(length_s * cores_inuse), pool_core_s)
        as allocated_core_s  -- Core-seconds set aside for tasks and libraries, at most what each worker had.
from stretches
group by run_id
