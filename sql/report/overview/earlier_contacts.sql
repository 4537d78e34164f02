-- The first 20 owners who had trouble in the last week, but not today.
-- requires: builds where archive_is_fleet()
select owner, run_id, title, hours_lost, count(*) over () as in_all
from contacts_within(interval 7 days)
where owner is not null and owner not in (select owner from owners_to_contact where owner is not null)
order by rank
limit 20
