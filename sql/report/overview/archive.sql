-- The whole archive in one row. A foreman's work is counted by its parent.
select
    count(*) as runs,
    count(distinct owner) as owners,
    count(*) filter (severity_rank >= 2) as troubled,
    sum(hours_lost) filter (not is_foreman) as hours_lost,
    sum(tasks_done) filter (not is_foreman) as tasks_done,
    sum(task_hours) filter (not is_foreman) as task_hours,
    min(started_at) as first_started_at,
    min(first_seen_at) as first_seen_at,
    max(archive_end_at) as archive_end_at,
    archive_is_fleet() as is_fleet,
    (select sum(core_hours_allocated) from usage_yearly) as core_hours_allocated,
    (select sum(core_hours_idle) from usage_yearly) as core_hours_idle,
    (select count(*) from problems where kind = 'skipped') as problems,
    (select count(*) from coverage_gaps) as gaps,
    (select built_at from builds) as built_at
from int_run_rows
