-- The ten largest changes of each kind since last week.
-- requires: weekly_changes
-- public: kind
select *, count(*) over (partition by kind) as in_all
from weekly_changes
qualify row_number() over (partition by kind order by hours_lost desc nulls last, runs desc, changed_at, owner, project, rule) <= 10
order by hours_lost desc nulls last, runs desc, changed_at, owner, project, rule
