-- Stretches of whole hours, inside the archive, in which nothing at all was heard. One row per gap.
select
    hour + interval 1 hour as gap_start_at,  -- Start of the first hour that is missing.
    lead(hour) over (order by hour) as gap_end_at,  -- Start of the next hour that is covered.
    date_diff('hour', gap_start_at, gap_end_at) as gap_hours  -- Hours missing.
from int_covered_hours
qualify gap_hours > 0
order by gap_start_at
