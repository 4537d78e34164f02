-- Whom to contact: the owners of runs that were heard in the archive's last 24 hours and have a warning or a critical
-- finding, each with the most urgent one. `contacts_within(interval 3 days)` gives any other period. One row per owner.
select * from contacts_within(interval 1 day) order by rank
