-- What the transactions log says of a run as a whole. Libraries count only as libraries. One row per run with a log.
-- incremental: run_id
-- requires: int_transactions_copies
with of_tasks as (
    select
        run_id,
        min(submitted_at) as first_submitted_at,
        count(*) as tasks,
        count(*) filter (outcome = 'succeeded') as tasks_succeeded,
        count(*) filter (outcome = 'failed') as tasks_failed,
        count(*) filter (outcome = 'unfinished') as tasks_unfinished,
        count(*) filter (is_recovery) as tasks_recovery
    from tasks
    semi join changed_runs using (run_id)
    group by run_id
),

of_attempts as (
    select
        run_id,
        min(dispatched_at) as first_dispatch_at,
        max(ended_at) filter (outcome in ('succeeded', 'failed')) as last_result_at,
        count(*) as attempts,
        count(*) filter (outcome = 'lost') as attempts_lost,
        count(*) filter (outcome = 'retried') as attempts_retried,
        sum(run_s) filter (counted_as = 'useful') as succeeded_run_s,
        sum(run_s) filter (counted_as = 'failed') as failed_run_s,
        sum(run_s) filter (counted_as = 'lost') as lost_run_s,
        sum(held_s) as held_s
    from attempts
    semi join changed_runs using (run_id)
    where not is_library
    group by run_id
),

of_libraries as (
    select
        run_id,
        count(*) as libraries,
        count(started_at) as libraries_started,
        count(*) filter (failed_at is not null or failures.task_id is not null) as libraries_failed
    from int_libraries
    semi join changed_runs using (run_id)
    left join (select distinct run_id, task_id from attempts where is_library and outcome = 'failed') as failures
        using (run_id, task_id)
    group by run_id
),

of_workers as (
    select
        run_id,
        min(connected_at) as first_worker_at,
        count(*) as workers,
        count(distinct host) as hosts
    from workers
    semi join changed_runs using (run_id)
    group by run_id
),

of_transfers as (
    select
        run_id,
        try_cast(coalesce(sum(bytes) filter (kind = 'input'), 0) as bigint) as sent,
        try_cast(coalesce(sum(bytes) filter (kind = 'output'), 0) as bigint) as received
    from transfers
    semi join changed_runs using (run_id)
    group by run_id
)

select
    run_id,
    system,
    started_at,
    last_seen_at,
    has_ended,
    first_worker_at,
    first_submitted_at,
    first_dispatch_at,
    last_result_at,
    coalesce(columns([
        'tasks', 'tasks_succeeded', 'tasks_failed', 'tasks_unfinished', 'tasks_recovery',
        'attempts', 'attempts_lost', 'attempts_retried', 'succeeded_run_s', 'failed_run_s', 'lost_run_s', 'held_s',
        'libraries', 'libraries_started', 'libraries_failed', 'workers', 'hosts'
    ]), 0) as '\0',
    -- Old Work Queue logs have no lines about files.
    coalesce(sent, case when system = 'taskvine' then 0 end) as bytes_sent,
    coalesce(received, case when system = 'taskvine' then 0 end) as bytes_received
from int_task_logs
semi join changed_runs using (run_id)
left join of_tasks using (run_id)
left join of_attempts using (run_id)
left join of_libraries using (run_id)
left join of_workers using (run_id)
left join of_transfers using (run_id)
