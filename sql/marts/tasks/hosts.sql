-- What each machine did in a run, over all its workers, by the transactions log. Counts of attempts leave out
-- libraries. One row per run and host.
-- incremental: run_id
-- requires: workers
with of_workers as (
    select
        run_id,
        host,
        host_label,
        count(*) as workers,
        count(*) filter (is_lost) as workers_lost,
        sum(cores * connected_s) as connected_core_s,
        sum(attempts)::bigint as attempts,
        sum(attempts_succeeded)::bigint as attempts_succeeded,
        sum(attempts_failed)::bigint as attempts_failed,
        sum(attempts_lost)::bigint as attempts_lost
    from workers
    semi join changed_runs using (run_id)
    where host is not null
    group by run_id, host, host_label
),

of_attempts as (
    select
        attempts.run_id,
        host,
        commonest(case when outcome = 'failed' then exit_code end) as commonest_exit_code,
        sum(attempts.run_s) as run_s,
        median(attempts.run_s) filter (outcome = 'succeeded') as median_run_s,
        median(quotient(attempts.run_s, usual.median_run_s)) filter (outcome = 'succeeded') as slowdown
    from attempts
    semi join changed_runs using (run_id)
    left join task_categories as usual
        on attempts.run_id = usual.run_id and attempts.category is not distinct from usual.category
    where not is_library
    group by attempts.run_id, host
),

of_transfers as (
    select
        run_id,
        host,
        round(coalesce(sum(bytes) filter (kind = 'input'), 0)) as bytes_sent,
        round(coalesce(sum(bytes) filter (kind = 'output'), 0)) as bytes_received
    from transfers
    semi join changed_runs using (run_id)
    group by run_id, host
)

select
    run_id,  -- The run.
    host,  -- Address of the machine.
    host_label,  -- Short name of the machine, such as host-3: hosts are numbered in each run as they first connect.
    workers,  -- Connections of workers from the machine.
    workers_lost,  -- Workers that left unbidden and took work along.
    connected_core_s,  -- Cores times the seconds for which they were connected.
    attempts,  -- Attempts dispatched to the machine.
    attempts_succeeded,  -- Attempts that succeeded on the machine.
    attempts_failed,  -- Attempts that failed on the machine, by their result or exit code.
    attempts_lost,  -- Attempts whose worker left.
    quotient(attempts_failed, attempts_succeeded + attempts_failed)
        as failure_rate,  -- Failed / (succeeded + failed) attempts.
    commonest_exit_code,  -- The exit code that most failed attempts had.
    coalesce(run_s, 0) as run_s,  -- Run time of all attempts, whatever their outcome.
    median_run_s,  -- Median run time of a success.
    slowdown,  -- Median, over the host's successes, of run time / the median of the task's category; 1 is usual.
    bytes_sent,  -- Bytes of files that the manager sent to the machine; NULL if the log shows none.
    bytes_received  -- Bytes of files that the manager fetched from the machine; NULL if the log shows none.
from of_workers
left join of_attempts using (run_id, host)
left join of_transfers using (run_id, host)
