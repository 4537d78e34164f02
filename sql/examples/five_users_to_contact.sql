-- Which five users should I contact today, and what do I tell them? Today is the archive's last 24 hours.
select owner, project, run_id, severity, hours_lost, evidence, advice
from owners_to_contact
order by rank
limit 5
