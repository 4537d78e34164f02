-- Where the time of the latest 60 runs went, if the archive is not a fleet.
-- requires: builds where not archive_is_fleet()
select row_number() over (order by natural_order(label), label) as position, label, startup_s, work_s, tail_s, wrapup_s
from run_totals
inner join run_labels using (run_id)
where startup_s is not null
order by started_at desc, run_id
limit 60
