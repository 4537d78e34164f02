-- Many attempts are stopped for exceeding their cores, memory or disk.
-- incremental: run_id
-- requires: int_setbacks
with own as not materialized (
    select
        *,
        -- A function call is also tried again when its library exits.
        exhausted is not null or (outcome = 'retried' and not is_handed_back and not is_function_call) as was_stopped
    from attempts
    semi join changed_runs using (run_id)
    where not is_library
),

overruns as (
    select
        run_id, task_id, attempt, category, outcome, run_s, dispatched_at, ended_at, memory_allocated_mb, disk_allocated_mb,
        -- TaskVine logs no result for an attempt that it retries, so the task's last attempt tells of the others.
        max(exhausted) over of_task as resource,
        bool_or(outcome = 'succeeded') over of_task as ended_well
    from own
    semi join (from own where was_stopped) using (run_id, task_id)
    window of_task as (partition by run_id, task_id)
    qualify was_stopped
),

detail as (
    select
        run_id,
        count(*) as stopped,
        count(distinct task_id) filter (not ended_well and outcome = 'failed') as given_up,
        count(distinct task_id) filter (not ended_well and attempt >= 3) as stuck,
        commonest(resource) as resource,
        arg_max(task_id, (attempt, -task_id)) as worst_task,
        max(attempt) as most_attempts,
        if(min(category) = max(category), min(category), null) as category,
        median(memory_allocated_mb) as memory_mb,
        median(disk_allocated_mb) as disk_mb,
        sum(millionths(run_s)) / 3600e6 as hours,
        min(dispatched_at) as episode_start_at,
        max(ended_at) as episode_end_at
    from overruns
    group by run_id
),

judged as (
    select
        *,
        coalesce(stopped, tasks_exhausted_attempts) as overran,
        share_of(overran, tasks_dispatched) as share,
        stopped > 0 and resource is null as is_inferred
    from run_totals
    semi join changed_runs using (run_id)
    left join detail using (run_id)
    where
        overran > 0
        and (tasks_dispatched >= threshold('resource_exhaustion.min_attempts') or greatest(given_up, stuck) > 0)
)

select
    run_id,
    case
        when given_up / (tasks_succeeded::double + tasks_unsuccessful) >= threshold('tasks_failing.critical')
            and given_up > 0 then 'critical'
        -- TaskVine may try such a task for ever, and the run then never ends.
        when stuck > given_up then 'warning'
        else grade(share, threshold('resource_exhaustion.note'), threshold('resource_exhaustion.warning'), null)
    end as severity,
    -- A manager that sizes tasks by itself lets a few run over on purpose, and tries them again with more.
    if(severity = 'note' and coalesce(given_up, 0) = 0, 'time', 'work') as concern,
    if(is_inferred, 'Tasks are stopped and tried again', 'Tasks exceed their resources') as title,
    concat_ws(
        ' ',
        format(
            '{:,} of {:,} attempts ({}){} {}.',
            overran, greatest(overran, tasks_dispatched), readable_share(share), in_category(category),
            case
                when is_inferred then 'were stopped and queued again, as tasks are that run over their disk or memory'
                when resource similar to 'cores|memory|disk' then format('ran over their limit of {}', resource)
                else 'ran over a resource limit'
            end
        ),
        case when most_attempts > 3 then format('Task {} was tried {:,} times.', worst_task, most_attempts) end,
        'They were given ' || nullif(concat_ws(
            ' and ',
            case when is_inferred or resource = 'disk' then readable_number(disk_mb) || ' MB of disk' end,
            case when is_inferred or resource = 'memory' then readable_number(memory_mb) || ' MB of memory' end
        ), '') || '.',
        format(
            '{} failed for good{}.', readable_count(nullif(given_up, 0), 'task'),
            if(tasks_succeeded = 0, ', and none succeeded', '')
        )
    ) as evidence,
    case
        when resource in ('memory', 'disk') then format(
            'Ask for more with {}. A task that asks for none gets its share of the worker''s `--{}`.',
            option_for(system, 'specify_' || resource, 'set_' || resource), resource
        )
        when is_inferred then format(
            'Ask for more with {} and {}. The manager''s debug log says why each was stopped.',
            option_for(system, 'specify_disk', 'set_disk'), option_for(system, 'specify_memory', 'set_memory')
        )
        else format(
            'Raise the tasks'' limits with {}.',
            option_for(system, 'specify_category_max_resources', 'set_category_resources_max')
        )
    end as advice,
    coalesce(hours, time_workers_execute_exhaustion / 3.6e9) as hours_lost,
    'failure' as lost_to,
    -- Work that never succeeded has no time in which it would have.
    case when given_up = 0 and tasks_unfinished = 0 then saving_s end as saving_s,
    false as saving_is_rough,
    'With enough from the first attempt' as supposing,
    if(has_task_detail, 'failures_by_cause', 'worker_time') as chart,
    category, episode_start_at, episode_end_at
from judged
left join (select run_id, saving_s from run_savings where cause = 'resource_exhaustion') using (run_id)
