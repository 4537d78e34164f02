-- Runs, tasks, hours and bytes, foremen left out. One row per reporting year and owner.
select
    label_year as year,  -- The calendar year in which the reporting year begins, UTC; the setting year_start_month says when.
    label as owner,  -- The owner; NULL for runs that name none.
    * exclude (label, label_system, label_year),
    case
        when label is not null and label_year > min(label_year) over () then label_year = min(label_year) over (partition by label)
    end as is_new  -- Whether the owner has no run in an earlier year; NULL in the archive's first year.
from usage_by('owner', yearly := true)
order by year, core_hours_allocated desc nulls last, owner
