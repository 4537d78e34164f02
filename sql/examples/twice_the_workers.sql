-- Would twice the workers help?
select
    run_id,
    project,
    own_concurrency,
    predicted_duration(tasks, task_s, manager_s_per_task, tail_s, own_concurrency) as as_it_ran_s,
    predicted_duration(tasks, task_s, manager_s_per_task, tail_s, 2 * own_concurrency) as doubled_s,
    as_it_ran_s / doubled_s as speedup,
    useful_concurrency
from run_scaling
inner join (select run_id, project from runs) using (run_id)
order by speedup, run_id
