-- Too few tasks can run at once: each waits for another's output, or for the application to submit it.
-- incremental: run_id
-- requires: attempts
with bounds as (
    -- Every run thins out after its last task has become ready. That counts only for tasks that became ready late.
    select
        run_id,
        first_dispatch_at,
        least(
            last_result_at,
            greatest(max(ready_at), max(ended_at) filter (ready_at >= tail_started_at - interval 100 millisecond))
        ) as until_at
    from attempts
    semi join changed_runs using (run_id)
    inner join int_run_phases using (run_id)
    where not is_library
    group by run_id, first_dispatch_at, tail_started_at, last_result_at
),

narrow as (
    select
        run_id,
        sum(step_us) / 1e6 as narrow_s,
        sum(round(step_us * tasks_on_workers)) / sum(step_us) as mean_tasks,
        sum(round(step_us * cores_total)) / sum(step_us) as mean_cores,
        sum(round(step_us * cores_held)) / sum(round(step_us * cores_total)) as held_share,
        sum(step_us) filter (tasks_waiting >= 1) > sum(step_us) / 2 as is_chained,
        min(observed_at) as episode_start_at,
        max(readings.until_at) as episode_end_at
    from (
        select
            *, epoch_us(until_at) - epoch_us(observed_at) as step_us,
            cores_total - cores_idle_waiting - cores_idle_empty as cores_held
        from int_task_readings
    ) as readings
    inner join bounds using (run_id)
    where
        observed_at >= first_dispatch_at and observed_at < bounds.until_at
        and tasks_ready < 0.5 and tasks_on_workers > 0 and cores_held < threshold('allocation.low') * cores_total
        -- Spare cores beside GPUs or full memory may be of no use. An idle library holds memory, but for the asking.
        and coalesce(gpus_inuse, 0) = 0
        and coalesce(memory_inuse < threshold('allocation.full') * memory_total or cores_inuse > cores_held, true)
    group by run_id
),

judged as (
    select
        *,
        -- A pool that is simply larger than the work takes all the tasks in one wave.
        narrow_s >= threshold('held.share') * makespan_s and tasks_done >= 3 * tasks_at_once as is_narrow
    from run_totals
    semi join bounds using (run_id)
    left join narrow using (run_id)
    left join (select run_id, backlog_share from run_activity) using (run_id)
    left join (select run_id, queue_limit, own_s, would_help from run_scaling) using (run_id)
    left join (select run_id, doubled_without_limit_s from int_replay_scaling) using (run_id)
    left join (select run_id, saving_s from run_savings where cause = 'application_limit') using (run_id)
)

select
    run_id,
    case when is_narrow then narrow_s * (1 - held_share) end as unused_s,
    -- A factory sizes the pool to the queue, so a limit on the queue may cost more than the same workers would save.
    case when backlog_share < 0.5 then own_s - doubled_without_limit_s end as doubled_saving_s,
    greatest(unused_s, doubled_saving_s) as cost_s,
    case
        when greatest(saving_s, unused_s) >= greatest(wall_s / 2, threshold('held.min_s')) then 'warning'
        when grade_cost(greatest(saving_s, cost_s), wall_s) is not null then 'note'
    end as severity,
    'time' as concern,
    'Too few tasks can run at once' as title,
    concat_ws(
        ' ',
        format(
            'The application kept at most {:,} of its {} submitted at a time.',
            queue_limit, readable_count(tasks_submitted, 'task')
        ),
        case when is_narrow then format(
            'For {} of the {} from first dispatch to last result, an average of {} ran on a pool of {}, '
            || 'and no other was ready.',
            readable_duration(least(narrow_s, makespan_s)), readable_duration(makespan_s),
            readable_count(greatest(mean_tasks, 1), 'task'), readable_count(mean_cores, 'core')
        ) || if(is_chained, ' The others waited for their inputs.', '') end
    ) as evidence,
    no_use_scaling(would_help) || case
        when queue_limit is not null
            then 'Unless its tasks need each other''s results, raise the application''s own limit (in Makeflow, `-J`).'
        when is_chained then 'Break the chain of inputs, or split the tasks of the narrow stage.'
        else 'Submit more tasks before waiting for results, or split the tasks of the narrow stage.'
    end as advice,
    grade_cost(saving_s, wall_s) is not null as gains_alone,
    if(gains_alone, saving_s, doubled_saving_s) as saving_s,
    false as saving_is_rough,
    'Without that limit, ' || if(gains_alone, 'on the same workers', 'and with twice the workers') as supposing,
    'workers_over_time' as chart,
    case when is_narrow then columns(['episode_start_at', 'episode_end_at']) end as "\0"
from judged
