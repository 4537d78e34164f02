-- How complete the archive is, in one row.
with files as (
    select
        count(*) as files,
        count(*) filter (status = 'failed') as files_failed,
        count(*) filter (status = 'missing') as files_missing
    from sources
),

troubles as (
    select count(*) filter (kind = 'skipped') as skipped, count(*) filter (kind = 'repaired') as repaired from problems
),

days as (
    select
        min(day) filter (hours_covered > 0) as catalog_first_day,
        max(day) filter (hours_covered > 0) as catalog_last_day,
        count(*) filter (runs > 0) as days
    from coverage_daily
),

gaps as (select count(*) as gaps, sum(gap_hours) as gap_hours from coverage_gaps),

heard as (select sum(snapshots) as snapshots, count(*) filter (is_lean) as lean_runs from run_totals)

from files positional join troubles positional join days positional join gaps positional join heard
