-- How complete the archive is, in one row.
select
    count(*) as files,
    count(*) filter (status = 'failed') as files_failed,
    (select count(*) from problems where kind = 'skipped') as skipped,
    (select count(*) from problems where kind = 'repaired') as repaired,
    (select count(*) from coverage_gaps) as gaps,
    (select sum(gap_hours) from coverage_gaps) as gap_hours,
    (select count(*) from coverage_daily where snapshots > 0) as days,
    (select sum(snapshots) from runs) as snapshots,
    (select count(*) from runs where is_lean) as lean_runs
from sources
