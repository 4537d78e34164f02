-- When each run started and was heard, and the length of its timeline's steps. One row per run.
-- incremental: run_id
with from_snapshots as (
    select
        run_id,
        arg_max(system, (not is_log, position)) as system,
        -- Lean records and some logs know the start less exactly than time_when_started does.
        coalesce(
            min(started_at) filter (epoch_us(started_at) = time_when_started),
            min(started_at) filter (is_full),
            min(started_at)
        ) as started_at,
        min(phase_first_at) as first_seen_at,
        max(observed_at) as last_seen_at,
        max(observed_at) filter (is_full) as last_full_at,
        sum(phase_snapshots)::bigint as snapshots,
        sum(if(is_log, phase_snapshots, 0))::bigint as log_snapshots,
        max(observed_at) filter (is_log) as log_ends_at,
        max(tasks_done) filter (is_log) as log_tasks_done
    from int_milestones
    semi join changed_runs using (run_id)
    group by run_id
),

from_task_logs as (
    select
        run_id, system, started_at, started_at as first_seen_at, last_seen_at, last_seen_at as last_full_at,
        true as has_task_detail
    from int_task_totals
    semi join changed_runs using (run_id)
),

bounds as (
    select
        run_id,
        arg_min(columns(['system', 'started_at']), coalesce(has_task_detail, false)),
        min(first_seen_at) as first_seen_at,
        max(columns(['last_seen_at', 'last_full_at', 'log_ends_at', 'log_tasks_done'])),
        coalesce(max(columns(['snapshots', 'log_snapshots'])), 0) as "\0",
        count(has_task_detail) > 0 as has_task_detail
    from (from from_snapshots union all by name from from_task_logs)
    group by run_id
)

select
    *,
    least(started_at, first_seen_at) as born_at,
    -- The start is kept apart from the first reading, so that the two have an order.
    least(epoch_us(started_at), epoch_us(first_seen_at) - 1) as start_us,
    seconds_between(first_seen_at, last_seen_at) as seen_s,
    quotient(seen_s, snapshots - 1) as mean_spacing_s,
    (timeline_step_s(seen_s, snapshots, has_task_detail or log_snapshots > 0) * 1e6)::bigint as step_us
from bounds
