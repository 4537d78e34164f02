-- The runs with these ids, best first: `from compare_runs(['ID', 'ID'])`. Each `_behind_s` is the run's time less that of
-- the first, and the six parts add up to `behind_s`. A start-up that is the same in all runs is left out of the race.
-- Runs with the same `work` did the same work.
create macro compare_runs(ids) as table
with chosen as (
    select
        *,
        coalesce(
            bool_and(startup_s is not null) over ()
            and min(startup_s) over () >= max(startup_s) over () * (1 - comparison_limit('same')),
            false
        ) as is_startup_equal,
        bool_and(staging_part_s is not null) over () as is_detailed,
        if(bool_and(task_kinds is not null) over (), task_kinds, []) as kinds
    from run_profiles
    where list_contains(ids, run_id)
),

-- Counters cannot tell staging or idle cores from task time, so with one such run all three count as task time.
timed as (
    select
        * replace (
            if(is_detailed, staging_part_s, null) as staging_part_s,
            if(is_detailed, idle_part_s, null) as idle_part_s,
            task_part_s + if(is_detailed, 0, coalesce(staging_part_s + idle_part_s, 0)) as task_part_s
        ),
        if(is_startup_equal, makespan_s, finish_s) as race_s,
        coalesce(
            kinds != lag(kinds) over by_work or tasks_set > lag(tasks_set) over by_work * (1 + comparison_limit('same')),
            true
        ) as is_new_work
    from chosen
    window by_work as (order by kinds, tasks_set, run_id)
)

select
    * exclude (is_detailed, is_new_work, kinds),
    row_number() over ranked as place,
    (sum(is_new_work::int) over (order by kinds, tasks_set, run_id))::bigint as work,
    race_s - first(race_s) over ranked as behind_s,
    if(is_startup_equal, 0, startup_s - first(startup_s) over ranked) as startup_behind_s,
    staging_part_s - first(staging_part_s) over ranked as staging_behind_s,
    task_part_s - first(task_part_s) over ranked as task_behind_s,
    failure_part_s - first(failure_part_s) over ranked as failure_behind_s,
    idle_part_s - first(idle_part_s) over ranked as idle_behind_s,
    tail_s - first(tail_s) over ranked as tail_behind_s
from timed
window ranked as (order by standing, race_s nulls last, run_id)
order by place;

-- How the finished runs among these scale: one row per `work` and pool size, for work that ran on several sizes.
-- Repeats give their median, least and greatest makespan. Speed-up and efficiency are against the smallest pool.
-- `pays` says whether this size, or a larger one, was worth its step up from the size before.
create macro compare_scaling(ids) as table
with finished as (
    select
        *,
        coalesce(pool_size > lag(pool_size) over by_pool * (1 + comparison_limit('same_pool')), true) as is_new_size
    from compare_runs(ids)
    where standing = 0 and pool_size > 0 and makespan_s > 0
    window by_pool as (partition by work order by pool_size, run_id)
),

sizes as (
    select
        work,
        median(pool_size) as pool_size,
        max(peak_cores) as peak_cores,
        list(run_id order by run_id) as run_ids,
        median(makespan_s) as makespan_s,
        min(makespan_s) as least_s,
        max(makespan_s) as greatest_s
    from (select *, sum(is_new_size::int) over (partition by work order by pool_size, run_id) as size from finished)
    group by work, size
),

steps as (
    select
        *,
        first(makespan_s) over by_pool / makespan_s as speedup,
        pool_size / first(pool_size) over by_pool as ideal_speedup,
        (lag(makespan_s) over by_pool / makespan_s) ** (1 / log2(pool_size / lag(pool_size) over by_pool))
            as gain_per_doubling
    from sizes
    window by_pool as (partition by work order by pool_size)
    -- Two sizes on about the same cores are two ways to use one pool, which says nothing of more workers.
    qualify case count(*) over (partition by work)
        when 1 then false
        when 2 then coalesce(
            max(peak_cores) over (partition by work)
            > min(peak_cores) over (partition by work) * threshold('comparison.change'),
            true
        )
        else true
    end
)

select
    *,
    speedup / ideal_speedup as efficiency,
    bool_or(coalesce(gain_per_doubling >= comparison_limit('pays'), true)) over (
        partition by work order by pool_size desc
    ) as pays
from steps
order by work, pool_size;

-- The lines of the scaling charts: what was measured, the ideal from the smallest pool on, and the model's prediction
-- up to twice the largest. The model replays the run with the largest pool, of those whose own time it can tell.
create macro compare_curves(ids) as table
with measured as (
    from compare_scaling(ids)
),

bases as (
    select
        work,
        min(pool_size) as base_size,
        max(pool_size) as top_size,
        arg_min(makespan_s, pool_size) as base_s,
        arg_min(run_ids[1], pool_size) as base_run_id
    from measured
    group by work
),

modelled as (
    select work, arg_max(run_id, (pool_size, run_id)) as run_id
    from (select work, pool_size, unnest(run_ids) as run_id from measured)
    semi join (from what_if where is_reliable) using (run_id)
    group by work
),

points as (
    select work, 'Measured' as series, pool_size, makespan_s, least_s, greatest_s from measured
    union all by name
    select work, 'Ideal' as series, pool_size, base_s * base_size / pool_size as makespan_s
    from measured inner join bases using (work)
    union all by name
    select work, 'Model' as series, concurrency as pool_size, predicted_s as makespan_s
    from modelled inner join what_if using (run_id) inner join bases using (work)
    where concurrency between base_size and 2 * top_size and predicted_s > 0
)

select
    points.*,
    base_s / makespan_s as speedup,
    base_s / greatest_s as least_speedup,
    base_s / least_s as greatest_speedup,
    speedup * base_size / pool_size as efficiency,
    least_speedup * base_size / pool_size as least_efficiency,
    greatest_speedup * base_size / pool_size as greatest_efficiency,
    base_run_id
from points
inner join bases using (work)
order by work, series, pool_size;
