-- The findings of the archive's only run.
-- requires: builds where not archive_is_fleet()
select rule, severity, title, evidence, saving, advice, hours_lost
from findings
where (select count(*) from run_totals) = 1
order by rank
