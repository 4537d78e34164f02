-- How much the manager's counters, as the transactions log gives them, rose within each step of a run.
-- Libraries are left out. One row per step in which any rose, at the step's end.
-- materialized: view
with own as not materialized (
    from attempts semi join changed_runs using (run_id) where not is_library
),

rises as (
    select run_id, submitted_at as risen_at, 1 as tasks_submitted, is_recovery::int as tasks_recovery
    from tasks
    semi join changed_runs using (run_id)
    union all by name
    select run_id, ended_at as risen_at, 1 as tasks_cancelled
    from tasks
    semi join changed_runs using (run_id)
    where outcome = 'cancelled'
    union all by name
    select run_id, dispatched_at as risen_at, 1 as tasks_dispatched from own
    union all by name
    select
        run_id,
        ended_at as risen_at,
        (outcome in ('succeeded', 'failed'))::int as tasks_done,
        (outcome = 'succeeded')::int as tasks_successful,
        (outcome = 'failed')::int as tasks_failed,
        (exhausted is not null or result = 'RESOURCE_EXHAUSTION')::int as tasks_exhausted_attempts,
        (outcome = 'lost')::int as attempts_lost,
        case when counted_as in ('useful', 'failed') then run_s * 1e6 end as time_workers_execute,
        case when counted_as = 'useful' then run_s * 1e6 end as time_workers_execute_good
    from own
    where ended_at is not null
    union all by name
    select run_id, connected_at as risen_at, 1 as workers_joined from workers semi join changed_runs using (run_id)
    union all by name
    select
        run_id,
        left_at as risen_at,
        1 as workers_removed,
        (reason = 'EXPLICIT')::int as workers_released,
        (reason = 'FAST_ABORT')::int as workers_fast_aborted,
        is_lost::int as workers_lost,
        1 - workers_released - workers_fast_aborted - workers_lost as workers_idled_out
    from workers
    semi join changed_runs using (run_id)
    where left_at is not null
    union all by name
    select
        run_id,
        ended_at as risen_at,
        case when kind = 'input' then bytes end as bytes_sent,
        case when kind = 'output' then bytes end as bytes_received
    from transfers
    semi join changed_runs using (run_id)
    where kind != 'cache'
),

placed as (
    select
        rises.* exclude (risen_at),
        -- What happened before the log opened counts from its start.
        least(first_us + (coalesce(epoch_us(risen_at) - first_us, 0) + step_us - 1) // step_us * step_us, last_us)
            as end_us
    from rises
    inner join int_task_logs using (run_id)
)

select run_id, make_timestamp(end_us) as observed_at, sum(columns(* exclude (run_id, end_us)))::double as '\0'
from placed
group by run_id, end_us
