-- Which five users should I contact today, and what do I tell them? Today is the archive's last 24 hours.
select distinct on (owner) owner, project, run_id, severity, findings.hours_lost, evidence, advice
from findings
inner join (select run_id, owner, project, last_seen_at, archive_end_at from runs) using (run_id)
where severity != 'note' and last_seen_at > archive_end_at - interval 1 day
order by severity_rank desc, findings.hours_lost desc nulls last, rank, run_id
limit 5
