-- Runs, tasks, hours and bytes, foremen left out, with the busiest hour. One row per month from the first with a run
-- to the last; a month between them with no run has 0 runs and no other figures.
with months as (
    select unnest(generate_series(date_trunc('month', min(day)), max(day), interval 1 month))::date::text as label
    from usage_daily
)

select
    label::date as month,  -- First day of the month, UTC.
    totals.* exclude (label, label_system, label_year) replace (coalesce(runs, 0) as runs),
    peak_cores_inuse,
    peak_tasks_running,
    coalesce(days_with_records, 0) as days_with_records
from months
left join usage_by('month') as totals using (label)
left join seen_by('month') using (label)
order by month
