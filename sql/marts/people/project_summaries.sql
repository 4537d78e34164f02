-- What each project's runs come to over the whole archive, and whether they are getting better: the latest runs, up to
-- 20, against as many before them. Sums leave foremen out. One row per named project.
-- requires: run_totals
select
    name as project,  -- The name that the runs share.
    * exclude (name)
from summary_by('project')
order by project
