-- The ten runs of the last week with a warning or worse that lost most hours.
-- requires: builds where archive_is_fleet()
select run_id, label, owner, worst_severity, verdict, hours_lost, last_seen_at, count(*) over () as in_all
from int_run_rows
where severity_rank >= 2 and last_seen_at > archive_end_at - interval 7 days
order by hours_lost desc nulls last, severity_rank desc, run_id
limit 10
