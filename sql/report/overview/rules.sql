-- How often each rule fired, and what that cost.
-- requires: builds where archive_is_fleet()
select
    rule,
    count(*) as runs,
    count(*) filter (severity = 'critical') as critical,
    count(distinct owner) as owners,
    sum(findings.hours_lost) as hours_lost
from findings
inner join (select run_id, owner from run_totals) using (run_id)
group by rule
order by hours_lost desc nulls last, runs desc, rule
