-- The period, which ends with the archive, and what is known to be missing from the archive.
select
    archive_end() - to_seconds($period_s) as from_at,
    archive_end() as to_at,
    (select min(first_seen_at) from run_totals) as first_seen_at,
    min(day) as catalog_first_day,
    max(day) as catalog_last_day,
    (select count(*) from problems where kind = 'skipped') as problems,
    (select count(*) from sources where status = 'missing') as files_missing
from coverage_daily
where hours_covered > 0 and day >= (archive_end() - to_seconds($period_s))::date
