-- Every day of the archive. Days in a row with the same figures, as in a long gap, are one step.
-- requires: coverage_daily where hours_covered > 0
with marked as (
    select
        *,
        day - row_number() over (partition by hours_covered, snapshots, runs order by day)::int as stretch
    from coverage_daily
)

select min(day)::timestamp as step_at, (max(day) + 1)::timestamp as step_end_at, hours_covered, snapshots, runs
from marked
group by stretch, hours_covered, snapshots, runs
