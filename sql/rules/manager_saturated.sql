-- The manager spends so much of its time sending, receiving and keeping its books that workers wait for it.
-- incremental: run_id
with loads as (
    select
        run_id,
        sum(timed_us) filter (load = 'saturated') / 1e6 as saturated_s,
        1e6 * saturated_s / sum(timed_us) as saturated_share,
        sum(busy_us) filter (load = 'saturated') / 1e6 / saturated_s as peak_busy_share,
        min(begins_at) filter (load = 'saturated') as episode_start_at,
        max(ends_at) filter (load = 'saturated') as episode_end_at,
        1 - share_of(sum(running_us) filter (load != 'free'), sum(offered_us) filter (load != 'free')) as unused_share,
        sum(span_us) filter (load != 'free') / 1e6 as loaded_s,
        sum(busy_us) / 1e6 as busy_s
    from int_manager_time
    semi join changed_runs using (run_id)
    group by run_id
),

judged as (
    select
        *,
        at_most(unused_share * loaded_s, busy_s) as waited_s,
        saturated_s >= threshold('held.min_s') and saturated_share >= threshold('cost.warning')
        and unused_share >= threshold('allocation.low') and manager_busy_share < threshold('manager_saturated.warning')
            as is_episode,
        if(is_episode, 'warning', grade(
            manager_busy_share,
            threshold('manager_saturated.note'), threshold('manager_saturated.warning'),
            threshold('manager_saturated.critical')
        )) as load_grade,
        quotient(bytes_sent::double + bytes_received, busy_share * accounted_s)
        >= threshold('manager_saturated.many_bytes_per_s')
        and bytes_per_task >= threshold('manager_saturated.many_bytes_per_task') as moves_many_bytes,
        -- A manager with a long queue keeps looking for a free worker. That harms nobody while all are at work.
        coalesce(unused_share < 1 - threshold('allocation.full'), false) and moves_many_bytes is not true as is_harmless
    from run_totals
    semi join changed_runs using (run_id)
    inner join (select run_id, manager_time_s from run_activity) using (run_id)
    left join loads using (run_id)
    left join (select run_id, would_help from run_scaling) using (run_id)
    left join (select run_id, saving_s as replayed_s from run_savings where cause = 'manager_saturated') using (run_id)
    where
        manager_time_s >= threshold('held.min_s') and tasks_dispatched > 0 and load_grade is not null
)

select
    run_id,
    if(is_harmless, 'note', load_grade) as severity,
    if(is_harmless, 'advice', 'time') as concern,
    if(severity = 'note', 'The manager is getting busy', 'The manager is the bottleneck') as title,
    concat_ws(
        ' ',
        if(
            is_episode,
            format(
                'It was {} busy for {}, which is {} of its time at work ({} busy over all of that).',
                readable_share(peak_busy_share), readable_duration(saturated_s), readable_share(saturated_share),
                readable_share(manager_busy_share)
            ),
            format('It was busy for {} of its time at work.', readable_share(manager_busy_share))
        ),
        if(
            is_harmless,
            'It kept these workers at work, but may not keep many more.',
            format('While it was busy, {} of the room for tasks went unused.', readable_share(unused_share))
        ),
        format(
            'Each task cost it {} and moved {}, against {} of run time.',
            readable_duration(quotient(busy_share * accounted_s, tasks_done)),
            readable_bytes(bytes_per_task), readable_duration(mean_task_s)
        )
    ) as evidence,
    if(severity = 'critical' or is_episode, no_use_scaling(would_help), '') || case
        when not coalesce(moves_many_bytes, false)
            then 'Give it fewer, longer tasks, and keep the queue short: submit only while `hungry()`.'
        when bytes_received > bytes_sent then 'Bring less back through it: ' || if(
            system = 'taskvine', 'leave intermediate files on the workers with `declare_temp`, or ', ''
        ) || 'write large outputs to shared storage.'
        when system = 'taskvine'
            then 'Send less through it: pass `cache=True` for inputs that tasks share, '
            || 'or let workers fetch them with `declare_url`.'
        else 'Send less through it: put a `--foreman` in front of the workers, '
            || 'pass `cache=True` for inputs that tasks share, or read them from shared storage.'
    end as advice,
    case when not is_harmless and makespan_s is not null then coalesce(replayed_s, waited_s) end as saving_s,
    replayed_s is null as saving_is_rough,
    'Had no worker waited for it' as supposing,
    coalesce(waited_s, manager_busy_share * wall_s) as cost_s,
    'manager_shares' as chart,
    case when is_episode then columns(['episode_start_at', 'episode_end_at']) end as "\0"
from judged
