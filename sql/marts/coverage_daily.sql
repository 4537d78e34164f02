-- How complete the archive is. One row per UTC day, from its first to its last.
with covered as (
    select hour::date as day, count(*) as hours from int_covered_hours group by day
),

heard as (
    select hour::date as day, sum(snapshots) as snapshots, count(distinct run_id) as runs from int_run_hours group by day
),

catalog_days as (
    select unnest(periods_reached('day', begins_at, ends_at))::date as day, 0 as no_hours from int_catalog_extent
),

calendar as (
    select unnest(generate_series(min(day), max(day), interval 1 day))::date as day
    from (select day from heard union all by name select day from catalog_days)
)

select
    day,  -- The day, UTC.
    coalesce(hours, no_hours) as hours_covered,  -- Hours of the day in which the catalog heard a manager or another service. NULL before the catalog's first day and after its last.
    hours_covered / 24 as coverage,  -- Share of the day's hours that the catalog covers.
    coalesce(snapshots, 0)::bigint as snapshots,  -- Distinct snapshots of managers on the day.
    coalesce(runs, 0) as runs  -- Runs heard on the day.
from calendar
left join catalog_days using (day)
left join covered using (day)
left join heard using (day)
order by day
