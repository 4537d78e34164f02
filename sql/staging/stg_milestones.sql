-- The few snapshots from which a run's totals follow. A run's snapshots fall into phases by their source, their
-- form, and the two signs of a shutdown; one row per phase, holding its last snapshot.
with phases as (
    select
        run_id,
        format = 'performance_log' as is_log,
        is_full,
        workers_connected = 0 as has_no_workers,
        workers_released,
        count(*) as phase_snapshots,
        min(observed_at) as phase_first_at,
        max(observed_at) as observed_at,
        min(time_polling) as phase_first_polling
    from changed_snapshots
    group by all
),

last_snapshots as (
    select latest.*, phases.is_log, phases.phase_snapshots, phases.phase_first_at, phases.phase_first_polling
    from changed_snapshots as latest
    inner join phases on latest.run_id = phases.run_id and latest.observed_at = phases.observed_at
    where (latest.format = 'performance_log', latest.is_full, latest.workers_connected = 0, latest.workers_released)
        is not distinct from (phases.is_log, phases.is_full, phases.has_no_workers, phases.workers_released)
    qualify row_number() over (
        partition by latest.run_id, phases.is_log, phases.is_full, phases.has_no_workers, phases.workers_released
        order by latest.tasks_done desc, latest.time_polling desc, latest.path, latest.member, latest.line desc
    ) = 1
)

select
    * exclude (phase_first_polling, network_interfaces, extra),
    row_number() over (partition by run_id order by observed_at, tasks_done, time_polling, is_log, workers_released, line, path) as position,
    -- Shutdown releases the workers, perhaps one a row, and the manager never waits again.
    coalesce(
        last_value(workers_connected) over whole_source = 0
        and coalesce(
            workers_released > lag(workers_released, 1, 0) over source, lag(workers_connected) over source > 0
        )
        and coalesce(
            phase_first_polling = last_value(time_polling) over whole_source,
            phase_snapshots = 1 and lead(true) over source is null
        ),
        false
    ) as is_shutdown
from last_snapshots
window
    source as (partition by run_id, is_log order by observed_at, tasks_done, time_polling, workers_released, line, path),
    whole_source as (source rows between unbounded preceding and unbounded following)
