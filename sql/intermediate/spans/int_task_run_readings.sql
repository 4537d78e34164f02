-- The readings of a run while its transactions log lasts. The gauges are the log's, with the few that only the manager
-- knows. The counters stay the manager's own, wherever a snapshot gives them. One row per row of `int_task_readings`.
-- incremental: run_id
-- requires: int_task_readings
with readings as (
    select * from int_task_readings semi join changed_runs using (run_id)
),

-- A performance log may have a row for each task, which is far more than these readings need.
thinned as (
    select
        run_id,
        max(observed_at) as observed_at,
        max(columns(span_counters())),
        arg_max(columns(manager_gauges()), observed_at)
    from changed_snapshots
    inner join (select run_id, step_us from int_run_bounds where has_task_detail) using (run_id)
    where is_full
    group by run_id, epoch_us(observed_at) // greatest(1, step_us // 20)
),

moments as (
    select *, false as is_reading from thinned
    union all by name
    select run_id, observed_at, true as is_reading from readings semi join thinned using (run_id)
    union all by name
    select run_id, make_timestamp(start_us) as observed_at, true as is_start
    from int_run_bounds
    semi join thinned using (run_id)
),

rising as (
    select
        run_id,
        observed_at,
        is_reading,
        case
            when is_start and count(columns(span_counters())) over run > 0 then 0
            when columns(span_counters()) is not null then max(columns(span_counters())) over earlier
        end as "\0",
        last_value(columns(manager_gauges()) ignore nulls) over earlier
    from moments
    window run as (partition by run_id), earlier as (run order by observed_at, is_reading rows unbounded preceding)
),

from_snapshots as (
    select
        run_id,
        observed_at,
        at_most(
            fill(columns(span_counters())) over (run order by epoch_us(observed_at)),
            max(columns(span_counters())) over run
        ) as "\0",
        columns(manager_gauges())
    from rising
    window run as (partition by run_id)
    qualify is_reading
),

counters as (
    select * from from_snapshots
    union all by name
    select run_id, observed_at, columns(lambda name: name in span_counters())
    from readings
    anti join thinned using (run_id)
)

select *
from (select run_id, observed_at, columns(lambda name: name in span_gauges()) from readings)
inner join counters using (run_id, observed_at)
