-- The few snapshots that tell a run's last known state. Its snapshots fall into phases by their source and form, and by
-- whether the manager waited again after them. One row per phase, holding its last snapshot.
-- incremental: run_id
with classified as not materialized (
    select
        *,
        format = 'performance_log' as is_log,
        -- A manager asked directly is a source of its own, so that the catalog's name for it is kept.
        lastheardfrom is null as is_direct
    from changed_snapshots
),

times as materialized (
    select run_id, is_log, is_direct, is_full, observed_at, time_polling from classified
),

endings as (
    select run_id, is_log, is_direct, is_full, max(observed_at) as last_at, max(time_polling) as last_polling
    from times
    group by all
),

phases as (
    select
        run_id,
        is_log,
        is_direct,
        is_full,
        observed_at = last_at or coalesce(time_polling = last_polling, false) as is_tail,
        count(*) as phase_snapshots,
        min(observed_at) as phase_first_at,
        max(observed_at) as observed_at
    from times
    inner join endings using (run_id, is_log, is_direct, is_full)
    group by all
),

-- Most of this model's time goes to reading columns, so those that spans give are left out.
last_snapshots as (
    select * exclude (
        network_interfaces, extra, workers_blocked, manager_preferred_connection, tlq_url, taskvine_uuid, type,
        time_send, time_receive, time_status_msgs, time_internal, time_application,
        time_workers_execute, time_workers_execute_good, time_workers_execute_exhaustion, bytes_sent, bytes_received
    )
    from classified
    inner join phases using (run_id, is_log, is_direct, is_full, observed_at)
    qualify row_number() over (
        partition by run_id, is_log, is_direct, is_full, is_tail
        order by tasks_done desc, time_polling desc, path, member, line desc
    ) = 1
),

in_order as (
    select
        *,
        -- A shutdown releases the workers, over several rows of a log, and the manager never waits again.
        coalesce(
            lead(run_id) over source is null
            and workers_connected = 0
            and coalesce(
                workers_released > lag(workers_released, 1, 0) over source, lag(workers_connected) over source > 0
            ),
            false
        ) as is_shutdown,
        max(tasks_done) over source as most_done,
        max(time_polling) over source as most_polling,
        row_number() over source as step
    from last_snapshots
    window source as (
        partition by run_id, is_log order by observed_at, tasks_done, time_polling, is_direct, is_full, is_tail
    )
)

select
    * exclude (most_done, most_polling, step, is_tail),
    -- The catalog's clock need not be the manager's, so between a log and the catalog, progress says which is later.
    row_number() over (
        partition by run_id order by most_done nulls first, most_polling nulls first, is_log, step
    ) as position
from in_order
