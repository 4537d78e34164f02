-- A run loses no more hours than its pool offered, and no cause cost it more time than it took.
select run_id, rule, findings.hours_lost, int_verdicts.hours_lost as run_hours_lost, pool_hours, saving_s, wall_s
from findings
inner join int_verdicts using (run_id)
inner join (select run_id, pool_hours from run_activity) using (run_id)
inner join (select run_id, wall_s from run_totals) using (run_id)
where greatest(findings.hours_lost, int_verdicts.hours_lost) > pool_hours or saving_s > wall_s or saving_s < 0
