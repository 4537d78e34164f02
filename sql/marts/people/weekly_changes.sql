-- What is new in the archive's last 7 days, against the 7 days before; for owners and projects, against the whole
-- archive. `changes_within(interval 30 days)` gives any other period. One row per change.
select * from changes_within(interval 7 days) order by kind, hours_lost desc nulls last, changed_at, owner, project, rule
