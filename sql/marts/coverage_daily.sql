-- How complete the archive is. One row per UTC day, from its first to its last.
with covered as (
    select hour::date as day, count(*) as hours from int_covered_hours group by day
),

heard as (
    select hour::date as day, sum(snapshots) as snapshots, count(distinct run_id) as runs from int_run_hours group by day
),

calendar as (
    select unnest(generate_series(min(day), max(day), interval 1 day))::date as day from covered
)

select
    day,  -- The day, UTC.
    coalesce(hours, 0) as hours_covered,  -- Hours of it in which a manager or another service was heard.
    hours_covered / 24 as coverage,  -- hours_covered / 24.
    coalesce(snapshots, 0)::bigint as snapshots,  -- Distinct snapshots of managers on that day.
    coalesce(runs, 0) as runs  -- Runs heard on that day.
from calendar
left join covered using (day)
left join heard using (day)
order by day
