-- What the replays tell of how a run scales. One row per replayed run.
-- incremental: run_id
-- requires: attempts
with points as (
    select *, min(predicted_s) filter (cause is null) over (partition by run_id) as best_s
    from int_replays
    semi join changed_runs using (run_id)
    inner join int_replay_runs using (run_id)
),

summed as (
    select
        run_id,
        slots,
        attempts,
        manager_s,
        longest_s,
        best_s,
        queue_limit as kept_limit,
        -- The curve of a real run flattens out and never quite stops.
        min(concurrency) filter (cause is null and predicted_s <= 1.05 * best_s) as useful_concurrency,
        any_value(predicted_s) filter (cause is null and concurrency = ceil(slots / 2)) as half_s,
        any_value(predicted_s) filter (cause is null and concurrency = slots) as own_s,
        any_value(predicted_s) filter (cause is null and concurrency = 2 * slots) as doubled_s,
        any_value(predicted_s) filter (cause = 'application_limit' and concurrency = slots) as freed_s,
        any_value(predicted_s) filter (cause = 'application_limit' and concurrency > slots) as freed_doubled_s
    from points
    group by all
)

select
    run_id,
    slots as own_concurrency,
    half_s,
    own_s,
    doubled_s,
    useful_concurrency,
    manager_s / attempts as manager_s_per_task,
    longest_s as slowest_s,
    -- A limit that cost nothing, on this pool or on twice it, is not worth a word.
    if(is_gain(own_s, freed_s) or is_gain(doubled_s, freed_doubled_s), kept_limit, null) as queue_limit,
    if(queue_limit is null, null, freed_s) as without_limit_s,
    if(queue_limit is null, null, freed_doubled_s) as doubled_without_limit_s,
    case
        when manager_s + longest_s < 0.7 * best_s then if(kept_limit is null, 'order', 'application')
        when manager_s > longest_s then 'manager'
        when useful_concurrency >= attempts or slots >= attempts then 'tasks'
        else 'slowest task'
    end as final_limit
from summed
