-- How long a run spent in each situation, leaving out its first and its shutdown record. Means are weighted by
-- time. One row per run and situation that it was seen in.
with situations as (
    select
        *,
        sum(weight_ms) over whole_run / 1000 as run_s,
        sum(late_ms) over whole_run as run_late_ms,
        -- A run that never placed a task is counted in whole workers, which is what a task takes by default.
        coalesce(
            nullif(quotient(sum(cores_held_ms) over whole_run, sum(placed_ms) over whole_run), 0),
            quotient(cores_ms, workers_ms)
        ) as cores_per_task,
        lag(until_at) over by_end as since_at,
        lead(true) over by_end is null as is_last
    from int_situations
    semi join changed_runs using (run_id)
    window whole_run as (partition by run_id), by_end as (partition by run_id order by until_at, situation)
),

measured as (
    select
        *,
        run_s < min_s as is_glimpse,
        if(is_glimpse, null, weight_ms / 1000) as duration_s,  -- Time in the situation; NULL if the run was only glimpsed.
        weight_ms / 1000 / run_s as share,  -- Share of the observed time.
        quotient(late_ms, run_late_ms) as last_quarter_share  -- Share of the observed time in the run's last quarter.
    from situations
    inner join (select run_id, wall_s, has_shutdown_record from run_totals) using (run_id)
    cross join (select threshold('held.min_s') as min_s)
)

select
    run_id,
    situation,  -- While tasks wait: no_workers, nothing_placed, backlog_idle, backlog_full or backlog. Else idle or other.
    duration_s,
    share,
    last_quarter_share,
    if(is_last and not is_glimpse, least(duration_s, seconds_between(since_at, until_at)), null) as ongoing_s,  -- How long it had lasted without a break when the run was last seen.
    greatest(share, last_quarter_share) >= threshold('held.share') and if(
        is_glimpse, wall_s >= min_s and not has_shutdown_record, duration_s >= min_s
    ) as is_held,  -- Whether it filled half of the observed time, or of the last quarter.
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
    ) as extent,  -- duration_s and share in words, to begin a sentence.
    waiting_ms / weight_ms as mean_waiting,  -- Tasks waiting.
    placed_ms / weight_ms as mean_on_workers,  -- Tasks on workers.
    workers_ms / weight_ms as mean_workers,  -- Workers connected and identified.
    cores_ms / weight_ms as mean_cores,  -- Cores connected.
    gpus_ms / weight_ms as mean_gpus,  -- GPUs connected.
    quotient(cores_held_ms, cores_ms) as cores_allocated,  -- Share of the cores that tasks held.
    quotient(gpus_held_ms, gpus_ms) as gpus_allocated,  -- Share of the GPUs that tasks held.
    memory_ms / weight_ms as memory_allocated,  -- Share of the memory that tasks held.
    disk_ms / weight_ms as disk_allocated,  -- Share of the disk that tasks held.
    mean_cores * not_below_zero(1 - cores_allocated) * duration_s / 3600 as idle_core_hours,  -- Cores that no task held, times their time.
    mean_gpus * not_below_zero(1 - gpus_allocated) * duration_s / 3600 as idle_gpu_hours,  -- The same for GPUs.
    quotient(idle_core_hours, cores_per_task) as idle_task_hours  -- idle_core_hours / the cores of this run's average task.
from measured
