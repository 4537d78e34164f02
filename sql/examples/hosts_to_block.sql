-- Which hosts fail tasks, or are slow? A slowdown of 2 means twice the usual time. Needs a transactions log.
select label, host, host_label, attempts, attempts_failed, commonest_exit_code, slowdown
from hosts
inner join (select run_id, label from runs) using (run_id)
where attempts_failed > 0 or slowdown >= 1.5
order by attempts_failed desc, slowdown desc nulls last, label, host
