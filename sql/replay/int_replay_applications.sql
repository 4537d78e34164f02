-- How long the application keeps the manager from working after each result. It shows where a result is followed by
-- the dispatch of a task that was already waiting. One row per run in which that time is not negligible.
-- incremental: run_id
-- requires: attempts
with results as (
    select run_id, ended_at, returned_at from tasks semi join changed_runs using (run_id)
),

deeds as (
    select run_id, returned_at as done_at, true as is_return from results
    union all by name
    select run_id, ended_at as done_at from results
    union all by name
    select run_id, dispatched_at as done_at, ready_at, send_s from attempts semi join changed_runs using (run_id)
),

-- About the first 5,000 tasks are enough to tell.
periods as (
    select
        run_id,
        first_dispatch_at + to_seconds(seconds_between(first_dispatch_at, last_result_at) * least(1, 5000 / tasks))
            as until_at
    from int_task_totals
    where tasks > 0
),

pairs as (
    select
        run_id,
        is_return,
        lag(if(is_return, done_at, null)) over in_order as returned_at,
        if(ready_at <= returned_at, seconds_between(returned_at, done_at) - send_s, null) as away_s
    from deeds
    inner join periods using (run_id)
    where done_at <= until_at
    window in_order as (partition by run_id order by done_at, ready_at nulls first, is_return nulls first, send_s)
)

-- A low quantile, since the replay takes any further time for the manager's own.
select run_id, quantile_disc(away_s, 0.25) as application_s
from pairs
group by run_id
having count(away_s) >= greatest(5, 0.1 * count(is_return)) and application_s >= 0.005
