-- Up to five runs of like work that came just before each run, latest first.
-- masked: earlier_run_id as id
-- requires: earlier_runs
select
    earlier_runs.run_id, earlier_run_id, label, started_at, wall_s, makespan_s, failure_rate, mean_task_s, tasks_at_once,
    coalesce(tasks_succeeded + tasks_unsuccessful, tasks_done) as results, worst_severity
from earlier_runs
inner join runs on earlier_run_id = runs.run_id
where recency <= 5
order by recency
