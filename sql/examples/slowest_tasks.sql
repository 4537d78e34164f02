-- Which tasks took longest, against what is usual in their category? Five for each run. Needs a transactions log.
select label, task_id, category, host, tasks.run_s, quotient(tasks.run_s, median_run_s) as times_usual
from tasks
inner join (select run_id, label from runs) using (run_id)
left join (select run_id, category, median_run_s from task_categories) using (run_id, category)
where tasks.run_s is not null
qualify row_number() over (partition by run_id order by tasks.run_s desc, task_id) <= 5
order by label, tasks.run_s desc, task_id
