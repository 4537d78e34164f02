-- How long a run spent in each situation, leaving out its start-up and its shutdown record. Means are weighted by
-- time. One row per run and situation that it was seen in.
-- incremental: run_id
with episodes as (
    select
        *,
        coalesce(ends_at > max(ends_at) filter (placed_ms > 0 and situation != 'nothing_placed') over whole_run, true)
            as is_final,
        ends_at = max(ends_at) over whole_run as is_last
    from int_episodes
    semi join changed_runs using (run_id)
    window whole_run as (partition by run_id)
),

situations as (
    select
        run_id,
        situation,
        count(*) as episodes,
        arg_max(begins_at, (weight_ms, begins_at)) as episode_start_at,
        arg_max(ends_at, (weight_ms, begins_at)) as episode_end_at,
        sum(weight_ms) filter (is_final) as final_ms,
        sum(weight_ms) filter (is_last) as last_ms,
        sum(columns('_ms$'))
    from episodes
    group by run_id, situation
),

measured as (
    select
        *,
        sum(weight_ms) over whole_run / 1000 < threshold('held.min_s') as is_glimpse,
        if(is_glimpse, null, weight_ms / 1000) as duration_s,
        weight_ms / sum(weight_ms) over whole_run as share,
        quotient(late_ms, sum(late_ms) over whole_run) as last_quarter_share,
        -- A run that never placed a task is counted in whole workers, which is what a task takes by default.
        coalesce(
            nullif(quotient(sum(cores_held_ms) over whole_run, sum(placed_ms) over whole_run), 0),
            quotient(cores_ms, workers_ms)
        ) as cores_per_task
    from situations
    window whole_run as (partition by run_id)
)

select
    run_id,
    situation,  -- While tasks wait: no_workers, nothing_placed, backlog_idle, backlog_full or backlog. Else idle or other.
    duration_s,  -- Time in the situation; NULL if the run was only glimpsed.
    share,  -- Share of the observed time that the situation filled.
    last_quarter_share,  -- Share of the observed time in the run's last quarter that the situation filled.
    episodes,  -- Unbroken stretches of the situation.
    episode_start_at,  -- Start of the situation's longest unbroken stretch.
    episode_end_at,  -- End of the situation's longest unbroken stretch.
    if(is_glimpse, null, last_ms / 1000) as ongoing_s,  -- How long the situation had lasted without a break when the run was last seen.
    if(is_glimpse, null, final_ms / 1000) as final_s,  -- Time in the situation after the last task had left its worker.
    (share >= threshold('held.share') or coalesce(last_quarter_share >= threshold('held.last_quarter_share'), false))
    and if(
        is_glimpse,
        last_ms > 0 and not has_shutdown_record and wall_s - if(tasks_dispatched > 0, coalesce(startup_s, 0), 0)
        >= threshold('held.min_s'),
        duration_s >= threshold('held.min_s')
    ) is true as is_held,  -- Whether the situation lasted a minute, and filled a quarter of the observed time or half of its last quarter.
    if(
        is_glimpse,
        'When last seen',
        concat(
            format('For {} ({} of the time observed', readable_duration(duration_s), readable_share(share)),
            case when share < threshold('held.share') then
                format(', {} of its last quarter', readable_share(last_quarter_share))
            end,
            ')'
        )
    ) as extent,  -- The time in the situation and its share, in words that begin a sentence.
    waiting_ms / weight_ms as mean_waiting,  -- Tasks waiting, on average in the situation.
    placed_ms / weight_ms as mean_on_workers,  -- Tasks on workers, on average in the situation.
    workers_ms / weight_ms as mean_workers,  -- Workers connected, on average in the situation.
    workers_held_ms / weight_ms as mean_busy_workers,  -- Workers with a task, on average in the situation.
    cores_ms / weight_ms as mean_cores,  -- Cores connected, on average in the situation.
    gpus_ms / weight_ms as mean_gpus,  -- GPUs connected, on average in the situation.
    share_of(cores_held_ms, cores_ms) as cores_allocated,  -- Share of the cores that tasks held in the situation.
    share_of(gpus_held_ms, gpus_ms) as gpus_allocated,  -- Share of the GPUs that tasks held in the situation.
    memory_ms / weight_ms as memory_allocated,  -- Share of the memory that tasks held in the situation.
    disk_ms / weight_ms as disk_allocated,  -- Share of the disk that tasks held in the situation.
    mean_cores * (1 - cores_allocated) * duration_s / 3600 as idle_core_hours,  -- Cores that no task held, times their time in the situation.
    mean_gpus * (1 - gpus_allocated) * duration_s / 3600 as idle_gpu_hours,  -- GPUs that no task held, times their time in the situation.
    coalesce(
        quotient(idle_core_hours, cores_per_task), not_below_zero(mean_workers - mean_busy_workers) * duration_s / 3600
    ) as idle_task_hours  -- Idle core-hours in the situation / the cores of this run's average task; idle worker-hours where cores are unknown.
from measured
inner join (
    select run_id, wall_s, startup_s, tasks_dispatched, has_shutdown_record from run_totals
) using (run_id)
