-- What each owner's runs come to over the whole archive, and whether they are getting better: the latest runs, up to
-- 20, against as many before them. Sums leave foremen out. One row per named owner.
-- requires: run_totals
select
    name as owner,  -- Account that ran the managers.
    * exclude (name)
from summary_by('owner')
order by owner
