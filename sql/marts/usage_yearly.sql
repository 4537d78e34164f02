-- Runs, tasks, hours and bytes, foremen left out, with the busiest hour. One row per reporting year that has a run.
with arrivals as (
    select
        year::text as label,
        sum(is_new::int)::bigint as new_owners,  -- Owners with no run in an earlier year; NULL in the archive's first year.
        sum((not is_new)::int)::bigint as returning_owners  -- Owners with a run in an earlier year too; NULL in the archive's first year.
    from usage_by_owner_yearly
    group by year
)

select
    label::int as year,  -- The calendar year in which the reporting year begins, UTC; the setting year_start_month says when.
    totals.* exclude (label, label_system, label_year),
    peak_cores_inuse,
    peak_tasks_running,
    coalesce(days_with_records, 0) as days_with_records,
    new_owners,
    returning_owners,
    year_name(label::int) as year_name,  -- The reporting year as people write it: 2024, or 2024–25.
    year_start(label::int) as year_first_day,  -- First day of the reporting year.
    year_start(label::int + 1) - 1 as year_last_day  -- Last day of the reporting year.
from usage_by('year') as totals
left join seen_by('year') using (label)
left join arrivals using (label)
order by year
