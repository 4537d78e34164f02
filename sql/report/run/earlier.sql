-- Up to five runs of the same owner and project that came just before each run, latest first.
-- masked: earlier_run_id as id
with numbered as (
    select
        run_id, owner, project, started_at, wall_s, tasks_done as results, failure_rate, mean_task_s, concurrency, label, makespan_s,
        worst_severity,
        row_number() over (partition by owner, project order by started_at, run_id) as place
    from runs
    where owner is not null and project is not null
),

wanted as (
    select run_id, owner, project, unnest(range(place - 5, place)) as place from numbered
)

select wanted.run_id, numbered.run_id as earlier_run_id, numbered.* exclude (run_id, owner, project, place)
from wanted
inner join numbered using (owner, project, place)
order by place desc
