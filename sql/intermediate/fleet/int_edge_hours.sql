-- Managers report at different moments, so at either end of a covered period most have not been heard yet, or again.
-- One that was running keeps its nearest gauges up to that end. One row per such run, end and hour, in gauge-µs.
-- materialized: view
with stretches as (
    select int_stretches.*, periods.begins_at as period_begins_at, periods.ends_at as period_ends_at
    from int_stretches
    asof inner join int_covered_periods as periods using (begins_at)
),

edges as (
    select run_id, period_begins_at as begins_at, stretches.begins_at as ends_at, columns('^first_(.*)') as "\1"
    from stretches
    inner join (select run_id, started_at from int_run_bounds) using (run_id)
    where started_at < period_begins_at and stretches.begins_at <= period_begins_at + interval 30 minutes
    union all by name
    -- A manager reports once a minute.
    select run_id, stretches.ends_at as begins_at, period_ends_at as ends_at, columns('^last_(.*)') as "\1"
    from stretches
    anti join (select run_id, true as is_last from int_milestones where is_shutdown) using (run_id, is_last)
    where period_ends_at <= stretches.ends_at + interval 2 minutes
)

select run_id, hour, overlap_us(hour, begins_at, ends_at) as seen_us, columns(fleet_gauges())::double * seen_us
from (select *, unnest(periods_reached('hour', begins_at, ends_at)) as hour from edges where ends_at > begins_at)
