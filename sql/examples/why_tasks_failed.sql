-- Why did tasks fail? Failed attempts by category and cause, with the first such task. Needs a transactions log.
select label, category, result, exit_code, count(*) as attempts, count(distinct host) as hosts, min(task_id) as first_task_id
from attempts
inner join (select run_id, label from runs) using (run_id)
where outcome = 'failed' and not is_library
group by label, category, result, exit_code
order by attempts desc, label, category, result, exit_code
