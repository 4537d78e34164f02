-- The ten runs with a warning or worse that lost most hours, and the same among those still running.
select run_id, project, owner, state, worst_severity, verdict, hours_lost, last_seen_at
from runs
where worst_severity in ('critical', 'warning')
qualify row_number() over (
    partition by state = 'running' order by hours_lost desc nulls last, severity_rank desc, run_id
) <= 10
order by hours_lost desc nulls last, severity_rank desc, run_id
