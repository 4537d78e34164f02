-- How far each worker's clock is from the manager's, and when the worker first finished a task. A clock is trusted
-- unless it has a task start before it was sent or end after it was reported; then the promptest report is taken to
-- have been instant. One row per connection that ran anything.
-- materialized: view
with limits as (
    -- The manager logs a dispatch a moment after the worker may have begun.
    select 100_000 as logging_delay_us
),

bounds as (
    select
        run_id,
        worker_number,
        max(epoch_us(dispatched_at) - coalesce(send_us, 0) - epoch_us(worker_started_at)) as at_least_us,
        min(epoch_us(coalesce(reported_at, retrieved_at)) - epoch_us(worker_finished_at)) as at_most_us,
        min(coalesce(reported_at, retrieved_at)) as first_result_at
    from int_passes
    semi join changed_runs using (run_id)
    anti join int_libraries using (run_id, task_id)
    where dispatched_at is not null
    group by run_id, worker_number
)

select
    run_id,
    worker_number,
    case when at_most_us < 0 or at_least_us > logging_delay_us then at_most_us else 0 end as behind_us,
    first_result_at
from bounds
cross join limits
