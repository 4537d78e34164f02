-- Dispatched tasks wait long to start, or each worker's first tasks take far longer than its later ones.
-- incremental: run_id
with totals as (
    select * from run_totals semi join changed_runs using (run_id)
),

waits as (
    select run_id, count(*) as waited, max(delay_s) as longest_wait_s, sum(millionths(delay_s)) / 1e6 as wait_s
    from int_staging_waits
    semi join changed_runs using (run_id)
    group by run_id
),

cold_starts as (
    select run_id, median(run_s) as first_s, median(usual_s) as later_s, sum(millionths(delay_s)) / 1e6 as cold_s
    from int_cold_starts
    semi join changed_runs using (run_id)
    group by run_id
),

from_tasks as (
    select
        run_id,
        coalesce(cold_s, 0) > coalesce(wait_s, 0) as is_cold,
        if(is_cold, 'Each worker''s first task is slow', 'Tasks wait on their workers to start') as title,
        if(
            is_cold,
            format(
                'A worker''s first tasks took {}, and its later ones {}.',
                readable_duration(first_s), readable_duration(later_s)
            ),
            format(
                '{} waited up to {} between dispatch and start, while the average task runs for {}.',
                readable_count(waited, 'task'), readable_duration(longest_wait_s), readable_duration(mean_task_s)
            ) || format(' That is {} of all tasks'' time on workers.', readable_share(share_of(wait_s, held_s)))
        ) as evidence,
        if(
            is_cold,
            'Unless those tasks are simply longer, each worker pays once to load its software or data. Pack many small '
            || 'files on a shared file system into one archive that is sent as a cached input, '
            || 'and use fewer, larger workers.',
            'They wait for inputs to arrive or be unpacked, or for a library. Use fewer, larger workers, '
            || 'so that it is done less often, and keep inputs from run to run with `cache="worker"` or `"forever"`.'
        ) as advice,
        total_delay_s / 3600 as hours_lost,
        'workers_over_time' as chart,
        saving_s, saving_is_rough, episode_start_at, episode_end_at
    from int_delay_costs
    inner join totals using (run_id)
    inner join (select run_id, held_s from int_task_totals) using (run_id)
    left join waits using (run_id)
    left join cold_starts using (run_id)
    where cause = 'slow_staging' and total_delay_s >= threshold('cost.note') * held_s
),

from_counters as (
    select
        run_id,
        'The first results were slow to come' as title,
        format(
            'The first {} brought no result for {}, though the average task takes {}.',
            readable_count(quiet_tasks, 'task'), readable_duration(quiet_s), readable_duration(mean_task_s)
        ) as evidence,
        'Unless those tasks are simply longer, each worker pays once to fetch, unpack or load its software or data. '
        || 'Use fewer, larger workers, and avoid many small files on a shared file system.' as advice,
        'tasks_so_far' as chart,
        quiet_s - mean_task_s as saving_s,
        begins_at as episode_start_at,
        ends_at as episode_end_at
    from int_stalls
    inner join totals using (run_id)
    -- Only later tasks can show that the first were slow.
    where
        is_first and not has_task_detail
        and quiet_tasks >= 1.5 and tasks_done >= 3 * greatest(quiet_tasks, quiet_dispatches)
)

select
    found.*,
    grade_cost(saving_s, wall_s) as severity,
    'time' as concern,
    'Without that wait' as supposing
from (from from_tasks union all by name from from_counters) as found
inner join totals using (run_id)
