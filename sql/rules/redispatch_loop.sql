-- Attempts keep coming back to the queue with no result, far more of them than departing workers took along.
-- incremental: run_id
-- requires: int_setbacks
with handed_back as (
    select
        run_id,
        count(*) as attempts_back,
        min(dispatched_at) as episode_start_at,
        max(ended_at) as episode_end_at
    from attempts
    semi join changed_runs using (run_id)
    where not is_library and (result = 'FORSAKEN' or is_handed_back)
    group by run_id
),

judged as (
    select
        *,
        if(has_task_detail, attempts_back, lost_attempts) as returned,
        share_of(returned, tasks_dispatched) as share,
        not_below_zero(workers_removed::double - workers_idled_out - if(has_shutdown_record, workers_connected, 0))
            as left_early
    from run_totals
    semi join changed_runs using (run_id)
    left join handed_back using (run_id)
    where returned >= threshold('redispatch_loop.min_attempts') and share >= threshold('redispatch_loop.note')
),

course as (
    select
        run_id,
        max(greatest(tasks_on_workers, cores_total) / nullif(workers_connected, 0)) as most_per_worker,
        max(ends_at) filter (tasks_done > 0) as last_progress_at
    from int_spans
    semi join judged using (run_id)
    group by run_id
),

worst_tasks as (
    select run_id, arg_max(task_id, (attempts, -task_id), 3) as task_ids, max(attempts) as most_attempts
    from tasks
    semi join judged using (run_id)
    where attempts > 1
    group by run_id
)

select
    run_id,
    grade(
        share, threshold('redispatch_loop.note'), threshold('redispatch_loop.warning'),
        threshold('redispatch_loop.critical')
    ) as severity,
    if(severity = 'note', 'time', 'work') as concern,
    'Tasks keep returning to the queue' as title,
    concat_ws(
        ' ',
        format(
            '{} came back unfinished, for {}, though {}.',
            readable_count(returned, 'attempt'), readable_count(tasks_succeeded::double + tasks_unsuccessful, 'result'),
            coalesce('the run lost only ' || readable_count(nullif(workers_departed, 0), 'worker'), 'no worker was lost')
        ),
        format('Task {} alone was dispatched {}.', task_ids[1], readable_count(most_attempts, 'time')),
        case when seconds_between(last_progress_at, last_seen_at) >= threshold('held.share') * wall_s then
            format('No task finished in the last {}.', readable_duration(seconds_between(last_progress_at, last_seen_at)))
        end
    ) as evidence,
    'Workers hand a task back when they cannot set it up. Look for an input that cannot be staged: a dead URL, '
    || 'a package that fails to unpack, a full disk, or workers that cannot reach each other. '
    || 'A worker''s `--debug all` says which.' as advice,
    saving_s,
    false as saving_is_rough,
    'Had every task started at once' as supposing,
    if(has_task_detail, 'workers_over_time', 'tasks_so_far') as chart,
    task_ids, episode_start_at, episode_end_at
from judged
left join course using (run_id)
left join worst_tasks using (run_id)
left join (select run_id, saving_s from run_savings where cause = 'redispatch_loop') using (run_id)
where
    workers_departed is not null
    -- Counters do not say why an attempt came back, so allow twice what the workers that left could have held.
    and (has_task_detail or returned > 2 * greatest(most_per_worker, quotient(cores_total, workers_connected), 1) * left_early)
