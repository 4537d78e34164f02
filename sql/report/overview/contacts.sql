-- The first 50 people to contact.
-- requires: owners_to_contact
select *, count(*) over () as in_all, count(owner) over () as people from owners_to_contact order by rank limit 50
