-- What is wrong with each run, worst first.
select run_id, rule, severity, title, evidence, advice, hours_lost
from findings
order by list_position(['critical', 'warning', 'note'], severity::varchar), hours_lost desc nulls last, rule
