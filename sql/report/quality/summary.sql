-- How complete the archive is, in one row.
select
    count(*) as files,
    count(*) filter (status = 'failed') as files_failed,
    count(*) filter (status = 'missing') as files_missing,
    (select count(*) from problems where kind = 'skipped') as skipped,
    (select count(*) from problems where kind = 'repaired') as repaired,
    (select count(*) from coverage_gaps) as gaps,
    (select sum(gap_hours) from coverage_gaps) as gap_hours,
    (select min(day) from coverage_daily where hours_covered > 0) as catalog_first_day,
    (select max(day) from coverage_daily where hours_covered > 0) as catalog_last_day,
    (select count(*) from coverage_daily where runs > 0) as days,
    (select sum(snapshots) from run_totals) as snapshots,
    (select count(*) from run_totals where is_lean) as lean_runs
from sources
