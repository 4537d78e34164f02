-- The 50 longest stretches of which the archive tells nothing.
-- requires: coverage_gaps
select gap_start_at, gap_end_at, gap_hours
from coverage_gaps
order by gap_hours desc, gap_start_at
limit 50
