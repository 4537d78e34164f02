-- The gaps in the catalog's records that reach into the period, longest first.
-- public: kind
select 'gap' as kind, gap_start_at, gap_end_at, gap_hours
from coverage_gaps
where gap_end_at > archive_end() - to_seconds($period_s)
order by gap_hours desc, gap_start_at
