-- What each worker adds to the replay's pool, and when. One row per connection that could run tasks.
-- incremental: run_id
-- requires: attempts
with loads as (
    select
        run_id,
        worker_number,
        position,
        sum(sign * size) over (
            partition by run_id, worker_number order by if(sign = 1, dispatched_s, finished_s), sign
            rows unbounded preceding
        ) as load
    from int_replay_attempts
    semi join changed_runs using (run_id)
    cross join (values (1), (-1)) as edges (sign)
),

peaks as (
    select run_id, worker_number, round(max(load), 9) as peak, min(position) as first_position
    from loads
    group by run_id, worker_number
),

libraries as (
    select run_id, worker_number, min(started_at) as library_started_at
    from attempts
    semi join changed_runs using (run_id)
    where is_library
    group by run_id, worker_number
),

-- In early 2023 a library had no attempt of its own, and its calls looked like any task.
old_libraries as (
    select run_id, true as has_old_libraries from int_task_totals anti join libraries using (run_id) where libraries > 0
),

of_runs as (
    select
        run_id,
        min(size) as smallest,
        avg(coalesce(has_old_libraries, is_function_call)::int) > 0.5 as runs_functions,
        count(started_s) > 0 as has_starts
    from int_replay_attempts
    semi join changed_runs using (run_id)
    left join old_libraries using (run_id)
    group by run_id
),

judged as (
    select
        run_id,
        worker_number,
        is_lost,
        first_position,
        -- Only a task group is given several times what its worker can run.
        coalesce(has_starts and not runs_functions and peak >= 2 * cores, false) as takes_turns,
        floor(cores / smallest + 1e-6) * smallest as usable_cores,
        case
            -- The log does not say how many calls a library takes at once.
            when runs_functions then greatest(peak, quantile_disc(peak, 0.5) over (partition by run_id, cores))
            when takes_turns then usable_cores
            else greatest(usable_cores, peak)
        end as offered,
        if(
            runs_functions, least(library_started_at, workers.first_dispatch_at), coalesce(connected_at, started_at)
        ) as usable_at,
        seconds_between(totals.first_dispatch_at, usable_at) as joined_s,
        seconds_between(totals.first_dispatch_at, left_at) as left_s
    from workers
    inner join of_runs using (run_id)
    inner join (select run_id, started_at, first_dispatch_at from int_task_totals) as totals using (run_id)
    left join peaks using (run_id, worker_number)
    left join libraries using (run_id, worker_number)
)

select run_id, worker_number, is_lost, first_position, takes_turns, offered, joined_s, left_s
from judged
where offered > 0 and joined_s is not null and left_s is distinct from 0
