-- How and when each dispatch ended, with its worker's times by the manager's clock. One row per attempt.
-- materialized: view
with dispatches as (
    select
        int_passes.*,
        int_connections.* exclude (run_id, worker_number),
        libraries.task_id is not null as is_library,
        libraries.started_at as library_started_at,
        libraries.failed_at as library_failed_at,
        first_result_at,
        to_microseconds(coalesce(behind_us, 0)) as clock_behind,
        coalesce(retrieved_at, next_pass_at, library_failed_at) as closed_at,
        coalesce(left_at <= coalesce(closed_at, 'infinity'), false) as has_worker_left
    from int_passes
    semi join changed_runs using (run_id)
    left join int_connections using (run_id, worker_number)
    left join int_worker_clocks using (run_id, worker_number)
    left join int_libraries as libraries using (run_id, task_id)
    where dispatched_at is not null
),

ended as (
    select
        *,
        case
            when is_library and has_worker_left and (library_started_at is not null or reason != 'XFER_ERRORS')
                then 'cancelled'
            when is_library and closed_at is not null and result is distinct from 'CANCELLED' then 'failed'
            when result is not null then outcome_of(result, exit_code)
            when has_worker_left then 'lost'
            when next_pass_at is not null then 'retried'
            else 'unfinished'
        end as outcome,
        not_before(coalesce(closed_at, left_at), dispatched_at) as ended_at,
        -- With no word from the worker, a task that was not cancelled had finished by the time it was retrieved.
        coalesce(
            worker_finished_at + clock_behind, reported_at, case when outcome != 'cancelled' then retrieved_at end
        ) as stopped_at
    from dispatches
)

select
    *,
    at_most(not_before(stopped_at, dispatched_at), ended_at) as finished_at,
    at_most(
        not_before(coalesce(library_started_at, worker_started_at + clock_behind), dispatched_at),
        coalesce(finished_at, ended_at)
    ) as started_at
from ended
