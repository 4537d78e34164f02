-- Usage summed by one of owner, project, version, month or year; `label` is that key as text.
create macro usage_by(dimension) as table
select
    case dimension
        when 'owner' then owner
        when 'project' then project
        when 'version' then version
        when 'month' then date_trunc('month', day)::date::text
        when 'year' then year(day)::text
    end as label,
    case when dimension = 'version' then system end as label_system,
    count(distinct run_id) as runs,  -- Runs that were alive.
    count(distinct run_id) filter (is_lean) as lean_runs,  -- Those of them that report tasks only, so that their hours and bytes are missing.
    count(distinct owner) as owners,  -- Distinct owners of the runs.
    count(distinct project) as projects,  -- Distinct project names.
    count(distinct host) as hosts,  -- Distinct hosts of the managers.
    min(day) as first_day,  -- First day of use.
    max(day) as last_day,  -- Last day of use.
    try_cast(sum(columns('^(tasks|bytes)_')) as bigint),
    sum(millionths(3600 * columns('_hours'))) / 3.6e9,
    quotient(sum(millionths(3600 * usage_daily.task_hours_estimated)), sum(millionths(3600 * usage_daily.task_hours))) as estimated_share  -- task_hours_estimated / task_hours.
from usage_daily
inner join (select run_id, system, owner, project, host, version, is_lean from run_totals) using (run_id)
group by label, label_system;
