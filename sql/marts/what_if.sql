-- How long a run's finished tasks would take on a smaller or larger pool: a replay of its own tasks where there is a
-- transactions log, else a rougher formula. Half, the same and twice its own pool are always among the sizes.
-- One row per run and size of pool.
-- materialized: view
with choices as (
    select
        *,
        unnest(list_distinct([
            1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000,
            (own_concurrency + 1) // 2, own_concurrency, 2 * own_concurrency
        ])) as concurrency
    from run_scaling
    where basis = 'counters'
),

points as (
    select
        run_id,
        concurrency,
        predicted_duration(
            tasks, task_s, manager_s_per_task, tail_s, least(concurrency, useful_concurrency)
        ) as predicted_s
    from choices
    union all by name
    select run_id, concurrency, predicted_s from int_replays where cause is null
)

select
    run_id,
    concurrency,  -- The size of the pool, as the tasks that it has room for at once.
    predicted_s,  -- Predicted time from first dispatch to last result.
    concurrency = own_concurrency as is_own,  -- Whether this is the run's own pool.
    quotient(max(if(is_own, predicted_s, null)) over (partition by run_id), predicted_s) as speedup,  -- The prediction for the run's own pool / that for this one.
    if(concurrency < useful_concurrency, 'workers', final_limit) as limited_by,  -- What sets the time: workers, or else `run_scaling.final_limit`.
    concurrency / own_concurrency as pool_factor,  -- This pool / the run's own.
    basis,
    is_reliable  -- False if the model misses the run's own measured time by over 15%: do not go by such a curve.
from points
inner join run_scaling using (run_id)
