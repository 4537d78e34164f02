-- That run's findings, worst first.
select rule, severity, title, evidence, advice, hours_lost
from findings
where (select count(*) from runs) = 1
order by rank
