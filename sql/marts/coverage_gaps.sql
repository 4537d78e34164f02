-- Stretches of whole hours in which the catalog's records tell of nothing at all. A log fills no gap, and logs alone have
-- none. One row per gap.
with hours as (
    select hour from int_covered_hours
    union all by name
    select ends_at as hour from int_catalog_extent
)

select
    hour + interval 1 hour as gap_start_at,  -- Start of the first hour that is missing.
    lead(hour) over (order by hour) as gap_end_at,  -- End of the last hour that is missing.
    date_diff('hour', gap_start_at, gap_end_at) as gap_hours  -- Hours missing.
from hours
qualify gap_hours > 0
order by gap_start_at
