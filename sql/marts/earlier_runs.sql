-- For each run, up to ten of the twenty before it under the same owner and project that did like work: tasks of the
-- same categories, and at most 1.25 times more or fewer. One row per run and earlier run.
-- requires: int_later_runs
with numbered as (
    select
        run_id,
        tasks_set,
        task_kinds,
        dense_rank() over (order by owner, project, is_foreman) as series,
        row_number() over (order by owner, project, is_foreman, started_at, run_id) as place
    from run_totals
    inner join int_run_work using (run_id)
    where project is not null and tasks_done > 0
)

select
    later.run_id,  -- The run.
    earlier.run_id as earlier_run_id,  -- A run of like work that started before run_id.
    row_number() over (partition by later.run_id order by back) as recency  -- 1 for the latest earlier run of like work, 2 for the one before.
from (select *, unnest(range(1, 21)) as back from numbered) as later
inner join numbered as earlier on earlier.series = later.series and earlier.place = later.place - back
where coalesce(earlier.task_kinds = later.task_kinds, true)
    and greatest(earlier.tasks_set, later.tasks_set)
    <= comparison_limit('like_work') * least(earlier.tasks_set, later.tasks_set)
qualify recency <= 10
