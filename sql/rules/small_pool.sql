-- For much of the run, tasks wait for a full pool that is far smaller than the one that did most of the work.
-- incremental: run_id
with fullest as (
    select
        run_id,
        max(peak_workers_connected) as most_workers,
        max(peak_cores_total) as most_cores,
        arg_max(begins_at, (coalesce(peak_cores_total, 0), -epoch_us(begins_at))) as first_full_at
    from int_spans
    semi join changed_runs using (run_id)
    group by run_id
),

spans as (
    select
        run_id, begins_at, ends_at, backlog_s, tasks_at_once, most_workers,
        ends_at <= first_full_at as is_early,
        backlog_workers_connected as worker_s,
        -- The tasks that would have run as well, as far as there were any.
        least(tasks_waiting, tasks_at_once * backlog_s - backlog_tasks_on_workers) as missing_s
    from int_spans
    inner join fullest using (run_id)
    inner join (select run_id, tasks_at_once, started_at + to_seconds(startup_s) as work_began_at from run_totals)
        using (run_id)
    where
        kind = 'seen' and backlog_s > 0 and begins_at >= work_began_at
        and backlog_cores_inuse >= threshold('allocation.low') * backlog_cores_total
        and backlog_cores_total < threshold('small_pool.size') * most_cores * backlog_s
        and backlog_tasks_on_workers < threshold('small_pool.size') * tasks_at_once * backlog_s
),

stretches as (
    select
        run_id,
        is_early,
        max(most_workers)::double as most_workers,
        sum(millionths(backlog_s)) / 1e6 as small_s,
        sum(millionths(worker_s)) / 1e6 / small_s as mean_workers,
        sum(millionths(missing_s)) / 1e6 / max(tasks_at_once) as missed_s,
        min(begins_at) as episode_start_at,
        max(ends_at) as episode_end_at
    from spans
    group by run_id, is_early
    qualify row_number() over (partition by run_id order by missed_s desc, is_early) = 1
)

select
    run_id,
    -- More workers do not shorten the tail.
    least(missed_s, work_s) as saving_s,
    grade(saving_s / wall_s, threshold('small_pool.note'), threshold('small_pool.warning'), null) as severity,
    'time' as concern,
    if(is_early, 'Workers were slow to arrive', 'The pool shrank while tasks waited') as title,
    format(
        'For {} of its {}, tasks waited for a pool of only {} on average, against {:,.0f} at its largest.',
        readable_duration(small_s), readable_duration(wall_s), readable_count(greatest(mean_workers, 1), 'worker'),
        most_workers
    ) as evidence,
    format(
        if(
            is_early,
            'Start the workers before the manager, or raise `--min-workers` and `--workers-per-cycle` of {}. '
            || 'If they waited in the batch system, ask for smaller ones.',
            'Let {} replace the workers that leave. If it is running, see why the batch system does not start them.'
        ),
        option_for(system, 'work_queue_factory', 'vine_factory')
    ) as advice,
    format('With {:,} tasks at once throughout', tasks_at_once) as supposing,
    'workers' as chart,
    episode_start_at, episode_end_at
from stretches
inner join (select run_id, system, wall_s, work_s, tasks_at_once from run_totals) using (run_id)
where small_s >= threshold('no_workers.startup_s') and mean_workers < most_workers
