-- What is wrong with each run, worst first.
select run_id, rule, severity, title, evidence, advice, hours_lost
from findings
order by rank
