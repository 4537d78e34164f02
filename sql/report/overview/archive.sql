-- The whole archive in one row. A foreman's work is counted by its parent.
select
    count(*) as runs,
    count(distinct owner) as owners,
    count(*) filter (state = 'running') as running,
    count(*) filter (worst_severity = 'critical') as critical,
    count(*) filter (worst_severity = 'warning') as warning,
    sum(hours_lost) filter (not is_foreman) as hours_lost,
    sum(tasks_done) filter (not is_foreman) as tasks_done,
    sum(task_hours) filter (not is_foreman) as task_hours,
    min(first_seen_at) as first_seen_at,
    max(last_seen_at) as last_seen_at,
    (select sum(core_hours_allocated) from usage_daily) as core_hours_allocated,
    (select sum(core_hours_idle) from usage_daily) as core_hours_idle,
    (select count(*) from problems where kind = 'skipped') as problems,
    (select count(*) from coverage_gaps) as gaps,
    (select built_at from builds) as built_at
from runs
