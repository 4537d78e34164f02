-- What one owner ran in the period.
-- public: kind
select
    'owner' as kind,
    owner,
    count(*) filter (last_seen_at > archive_end() - to_seconds($period_s)) as runs,
    max(last_seen_at) as last_seen_at
from run_totals
where owner = $owner
group by owner
