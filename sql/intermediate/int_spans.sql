-- The one ordered pass over snapshots, thinned to spans that begin and end at snapshots and tile each run's life.
-- A gauge holds until the next snapshot and is kept as its integral, in gauge-seconds; a counter is kept as its
-- increase. A span that crosses an hour holds one snapshot only, so splitting it by time is exact.
-- `kind` is before (the first snapshot), seen, gap, or last (the last snapshot, of no length). One row per run and span.
with run_steps as materialized (
    select
        run_id,
        is_lean as run_is_lean,
        first_seen_at,
        least(started_at, first_seen_at) as born_at,
        seconds_between(first_seen_at, last_seen_at) as seen_s,
        quotient(seen_s, snapshots - 1) as mean_spacing_s,
        (timeline_step_s(seen_s, snapshots) * 1e6)::bigint as step_us,
        -- No gap is shorter than half an hour, so none can hide inside a cell.
        least(step_us, 1800000000) as cell_us,
        row_number() over ()::int as run_number  -- Sorts faster than run_id.
    from run_totals
    semi join changed_runs using (run_id)
),

-- What is sorted is kept narrow, and the counters are fetched later for the few snapshots that begin a span.
narrow as (
    select
        run_number,
        epoch_us(observed_at) as at_us,
        cell_us,
        longest_silence_s(format, is_full, mean_spacing_s)::int as longest_s,
        is_full,
        tasks_done,
        time_polling,
        columns(span_gauges())::float
    from changed_snapshots
    inner join run_steps using (run_id)
),

-- One sort of everything costs a third less than a partition for each run.
intervals as (
    select
        *,
        case when lead(run_number) over in_order = run_number then lead(at_us) over in_order end as next_us,
        lead(is_full) over in_order as next_is_full,
        -- Stays the same for as long as the records keep their form.
        if(is_full, row_number() over in_order, 0) - sum(is_full::int) over in_order as form_number
    from narrow
    window in_order as (order by run_number, at_us, tasks_done, time_polling rows unbounded preceding)
),

classified as (
    select
        *,
        next_us - at_us > longest_s * 1000000::bigint as is_gap,
        case when not is_gap then (next_us - at_us)::double end as held_us,
        if(tasks_waiting > 0, held_us, 0) as backlog_us,
        is_gap is not false or is_full != next_is_full or at_us // 3600000000 != (next_us - 1) // 3600000000 as is_alone
    from intervals
),

spans as (
    select
        run_number,
        is_full,
        is_gap,
        min(at_us) as begins_us,
        coalesce(max(next_us), begins_us) as ends_us,
        count(*) as snapshots,
        min(tasks_done) as done_so_far,
        sum(columns(span_gauges()) * held_us) / 1e6,
        sum(if(gpus_total is null, null, held_us)) as gpus_held_us,
        -- The same while tasks wait, for the rules.
        sum(backlog_us) / 1e6 as backlog_s,
        sum(
            columns('^(workers_connected|tasks_on_workers|tasks_running|(cores|gpus|memory)_(total|inuse))$') * backlog_us
        ) / 1e6 as "backlog_\1",
        max(columns('^(workers_connected|tasks_waiting|tasks_running|cores_inuse)$')) as "peak_\1"
    from classified
    group by run_number, at_us // cell_us, form_number, is_full, is_gap, case when is_alone then at_us end
),

whole_lives as materialized (
    select
        * exclude (is_gap),
        case is_gap when true then 'gap' when false then 'seen' else 'last' end as kind
    from spans
    union all by name
    -- Every counter is 0 at the start, which is kept apart from the first snapshot so that the two have an order.
    select
        run_number,
        least(epoch_us(born_at), epoch_us(first_seen_at) - 1) as begins_us,
        epoch_us(first_seen_at) as ends_us,
        0 as snapshots,
        0 as done_so_far,
        'before' as kind
    from run_steps
),

readings as (
    select run_id, epoch_us(observed_at) as read_us, max(columns(span_counters()))
    from (select *, coalesce(tasks_done - tasks_successful, tasks_failed) as tasks_unsuccessful from changed_snapshots)
    semi join (
        select run_id, make_timestamp(begins_us) as observed_at
        from whole_lives inner join run_steps using (run_number)
        where kind != 'before' and (is_full or run_is_lean)
    ) using (run_id, observed_at)
    group by run_id, observed_at
),

-- From one reading of the counters to the next, which is many spans later after lean records. A reading counts for
-- no more than any later one, so increases are never negative and add up to the last known value.
stretches as (
    select
        run_number,
        read_us,
        lag(read_us) over in_order as next_read_us,
        (
            min(columns(span_counters())) over later
            - least(if(is_start, 0, columns(span_counters())), min(columns(span_counters())) over later)
        )::double
    from (
        select readings.*, run_number, false as is_start from readings inner join run_steps using (run_id)
        union all by name
        select run_number, begins_us as read_us, true as is_start from whole_lives where kind = 'before'
    )
    window
        in_order as (partition by run_number order by read_us desc),
        later as (in_order rows between unbounded preceding and 1 preceding)
),

placed as (
    select
        * exclude (gpus_total, gpus_inuse),
        -- A log has no GPU columns, but the catalog's records between its rows may.
        case
            when gpus_held_us = ends_us - begins_us then columns(['gpus_total', 'gpus_inuse'])
            when is_full and kind = 'seen' then (ends_us - begins_us) * last_value(
                quotient(columns(['gpus_total', 'gpus_inuse']), gpus_held_us) ignore nulls
            ) over earlier
        end as "\0",
        max(begins_us) filter (is_full or run_is_lean or kind = 'before') over earlier as read_us,
        min(done_so_far) over later - least(done_so_far, min(done_so_far) over later) as tasks_done,
        -- The last snapshot closes the step before it.
        max(begins_us // step_us) filter (kind != 'last') over earlier as step,
        (count(*) filter (kind = 'gap') over earlier)::int as gaps_so_far
    from whole_lives
    inner join run_steps using (run_number)
    window
        in_order as (partition by run_number order by begins_us, ends_us, kind = 'last', done_so_far),
        earlier as (in_order rows unbounded preceding),
        later as (in_order rows between 1 following and unbounded following)
)

select
    run_id,
    greatest(make_timestamp(begins_us), born_at) as begins_at,
    make_timestamp(ends_us) as ends_at,
    seconds_between(begins_at, ends_at) as span_s,
    kind,
    is_full,
    snapshots,
    step,
    gaps_so_far,
    columns(span_gauges()),
    columns('^(peak|backlog)_'),
    done_so_far,
    tasks_done,
    try_cast(part_of(
        columns(span_counters()),
        (begins_us - read_us) / (next_read_us - read_us),
        (ends_us - read_us) / (next_read_us - read_us)
    ) as bigint)
from placed
left join stretches using (run_number, read_us)
order by run_number, begins_us, ends_us
