-- The 20 files that tell most of each run.
-- follows from: run_sources
select
    run_id, path, member, format, snapshots, first_seen_at, last_seen_at,
    count(*) over (partition by run_id) as in_all
from run_sources
qualify row_number() over (partition by run_id order by snapshots desc, first_seen_at, path, member, format) <= 20
order by first_seen_at, path, member, format
