-- The people to contact today, and then the others who had trouble in the period.
-- public: kind
with today as (
    select 'contact' as kind, * from contacts_within(to_seconds(least($period_s, 86400)))
)

select * from today
union all
select 'earlier_contact', *
from contacts_within(to_seconds($period_s)) as earlier
anti join today on earlier.owner is not distinct from today.owner
order by kind, rank
