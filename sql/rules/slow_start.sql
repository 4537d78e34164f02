-- Much of the run passed before the first dispatch.
-- incremental: run_id
with judged as (
    select
        *,
        coalesce(startup_application_s, at_most(seconds_between(started_at, first_submitted_at), startup_s)) as setup_s,
        coalesce(setup_s > startup_s / 2, false) as is_setup,
        at_most(seconds_between(started_at, first_worker_at), startup_s) as workerless_s
    from run_totals
    semi join changed_runs using (run_id)
    inner join (select run_id, first_dispatch_at, startup_application_s from run_activity) using (run_id)
    left join (select run_id, first_submitted_at, first_worker_at from int_task_totals) using (run_id)
    where
        first_dispatch_at is not null and startup_s >= threshold('slow_start.min_s')
        and startup_s >= threshold('slow_start.share') * wall_s
        -- Every run is mostly start-up for a while.
        and (has_shutdown_record or tasks_unfinished <= tasks_done or startup_s >= threshold('no_workers.startup_s'))
),

startups as (
    select
        run_id,
        max(peak_workers_connected) filter (begins_at <= first_dispatch_at) as early_workers,
        sum(millionths(span_s)) filter (workers_connected > 0 and backlog_s > 0 and ends_at <= first_dispatch_at) / 1e6
            as passed_over_s
    from (select run_id, first_dispatch_at from judged)
    inner join (select * exclude (first_dispatch_at) from int_spans) using (run_id)
    group by run_id
)

select
    run_id,
    -- What the application does before it has tasks may well be needed.
    is_setup and startup_s < wall_s / 2 as may_be_needed,
    if(may_be_needed or startup_s < threshold('held.min_s'), 'note', 'warning') as severity,
    'time' as concern,
    'Work was slow to start' as title,
    concat_ws(
        ' ',
        format(
            '{} of {} passed before the first dispatch{}.',
            readable_duration(startup_s), readable_duration(wall_s),
            coalesce(', and the tasks then took ' || readable_duration(if(tasks_unfinished = 0, makespan_s, null)), '')
        ),
        case when setup_s >= startup_s / 4 then
            format('The application took {} of the wait.', readable_duration(setup_s))
        end,
        case when workerless_s >= startup_s / 4 then
            format('The first worker joined after {}.', readable_duration(workerless_s))
        end,
        case when passed_over_s >= startup_s / 4 then format(
            'For {}, tasks waited while {} joined.',
            readable_duration(passed_over_s), readable_count(early_workers, 'worker')
        ) end
    ) as evidence,
    case
        when is_setup then
            'Tasks are dispatched only inside `wait()`: submit the first ones early, and call it while preparing the rest.'
        when passed_over_s >= startup_s / 2 then
            'The manager held the tasks back, as it does until `wait-for-workers` have joined. '
            || 'If that is tuned, lower it, or start the workers before the manager.'
        else format(
            'Start the workers before the manager, or keep some ready with `--min-workers` of {}.',
            option_for(system, 'work_queue_factory', 'vine_factory')
        )
    end as advice,
    case when not may_be_needed then startup_s end as saving_s,
    false as saving_is_rough,
    'Had work begun at once' as supposing,
    'workers' as chart,
    started_at as episode_start_at,
    least(first_dispatch_at + to_seconds(startup_s / 10), last_seen_at) as episode_end_at
from judged
left join startups using (run_id)
