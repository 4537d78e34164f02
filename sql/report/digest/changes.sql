-- What is new in the period.
-- public: kind
select *
from changes_within(to_seconds($period_s))
order by hours_lost desc nulls last, runs desc, changed_at, owner, project, rule
