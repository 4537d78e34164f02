-- The period's warnings and critical findings, of one owner or of all, the most urgent first.
-- `identity` is the same with and without pseudonyms, and is never shown.
-- public: kind, identity
select
    'finding' as kind, owner, project, run_id, label, started_at, last_seen_at, rule, severity, severity_rank, title,
    evidence, saving, advice, hours_lost, run_id || ' ' || rule as identity
from troubles_within(to_seconds($period_s))
where $owner is null or owner = $owner
order by urgency
