-- The reporting year of a day: the calendar year in which that fiscal or grant year begins.
create macro reporting_year(day) as year(day - to_months(year_start_month() - 1));

-- The first day of a reporting year.
create macro year_start(year) as make_date(year, year_start_month(), 1);

-- A reporting year as people write it: 2024, or 2024–25 if it does not begin in January.
create macro year_name(year) as year || if(year_start_month() = 1, '', format('–{:02}', (year + 1) % 100));

-- Usage summed by one of owner, project, version, month or year; `label` is that key as text. With `yearly := true`,
-- each reporting year is summed apart, and is `label_year`.
create macro usage_by(dimension, yearly := false) as table
select
    case dimension
        when 'owner' then owner
        when 'project' then project
        when 'version' then version
        when 'month' then date_trunc('month', day)::date::text
        when 'year' then reporting_year(day)::text
    end as label,
    case when dimension = 'version' then system end as label_system,
    case when yearly then reporting_year(day)::int end as label_year,
    count(distinct run_id) as runs,  -- Runs that were alive; one that spans two periods counts in both.
    count(distinct run_id) filter (is_lean) as lean_runs,  -- Runs that report only their tasks, so that their hours and bytes are missing.
    count(distinct owner) as owners,  -- Distinct owners of the runs.
    count(distinct project) as projects,  -- Distinct project names.
    count(distinct host) as hosts,  -- Distinct hosts of the managers.
    min(day) as first_day,  -- First day on which a run was alive.
    max(day) as last_day,  -- Last day on which a run was alive.
    try_cast(sum(columns('^(tasks|bytes)_')) as bigint),
    sum(millionths(3600 * columns('_hours'))) / 3.6e9,
    quotient(sum(millionths(3600 * usage_daily.task_hours_estimated)), sum(millionths(3600 * usage_daily.task_hours))) as estimated_share  -- Share of the task-hours whose total is known but whose date is not, because nobody was watching the run.
from usage_daily
inner join (select run_id, system, owner, project, host, version, is_lean from run_totals) using (run_id)
group by label, label_system, label_year;

-- How much of each month or reporting year the archive saw, and its busiest hour. `label` is as in usage_by().
create macro seen_by(period) as table
select
    if(period = 'month', date_trunc('month', day)::date::text, reporting_year(day)::text) as label,
    count(*) as days_with_records,  -- Days on which the archive has any record. Use on other days is unknown, or estimated.
    max(cores_inuse) as peak_cores_inuse,  -- Highest hourly mean of the cores allocated by all runs together.
    max(tasks_running) as peak_tasks_running  -- Highest hourly mean of the tasks running in all runs together.
from (select day from coverage_daily where runs > 0 or hours_covered > 0)
left join (
    select hour::date as day, max(cores_inuse) as cores_inuse, max(tasks_running) as tasks_running
    from fleet_hourly
    where managers > 0
    group by day
) using (day)
group by label;
