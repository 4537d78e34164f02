-- The project's findings by rule: warnings and worse before notes, and then the costliest first.
select name as project, * exclude (name)
from findings_by('project')
order by severity_rank = 1, hours_lost desc nulls last, troubled_runs desc, runs desc, rule
