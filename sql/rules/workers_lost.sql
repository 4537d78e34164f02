-- Workers vanish, and take their tasks with them.
-- incremental: run_id
-- requires: int_setbacks
with deaths as (
    select
        run_id,
        count(*) as deaths,
        quantile_cont(connected_s, [0.25, 0.5, 0.75]) as ages_s,
        -- Workers that join together and are all evicted at one moment have a like age too.
        deaths >= 3 and ages_s[3] - ages_s[1] <= 0.1 * ages_s[2]
        and seconds_between(min(left_at), max(left_at)) >= 0.25 * ages_s[2] as is_regular,
        sum(millionths(lost_s)) / 1e6 as lost_run_s,
        min(connected_at) as episode_start_at,
        max(left_at) as episode_end_at
    from workers
    semi join changed_runs using (run_id)
    where is_lost
    group by run_id
),

judged as (
    select
        *,
        -- Counters do not time the attempts that were lost, so each is taken at the mean.
        coalesce(lost_run_s, lost_attempts * mean_task_s) as lost_s,
        -- Workers that left for want of work had nothing to lose, and a factory can supply hundreds of them.
        greatest(workers_departed, workers_joined::double - coalesce(workers_idled_out, 0)) as exposed,
        coalesce(lost_run_s / nullif(lost_run_s + execute_s, 0), lost_attempt_rate) as lost_share
    from run_totals
    semi join changed_runs using (run_id)
    left join deaths using (run_id)
    where
        lost_attempts > 0 and workers_departed >= threshold('workers_lost.min_workers')
        and workers_departed >= threshold('workers_lost.share') * exposed
)

select
    run_id,
    coalesce(
        grade(lost_share, null, threshold('workers_lost.warning'), threshold('workers_lost.critical')), 'note'
    ) as severity,
    'time' as concern,
    'Workers are being lost' as title,
    concat_ws(
        ' ',
        format(
            '{:,} of {} were lost, and with them {} ({} of dispatches){}.',
            workers_departed, readable_count(greatest(workers_joined, workers_departed), 'worker'),
            readable_count(lost_attempts, 'attempt'), readable_share(lost_attempt_rate),
            coalesce(' and ' || readable_duration(lost_run_s) || ' of work', '')
        ),
        case when is_regular then
            format('Most had been connected for about {}, which points to a time limit.', readable_duration(ages_s[2]))
        end,
        format('Another {:,} left for want of work.', nullif(workers_idled_out, 0))
    ) as evidence,
    concat_ws(
        ' ',
        if(
            is_regular,
            'Ask the batch system for more time.',
            format(
                'Eviction and batch time limits are the usual causes; so is a worker too loaded to answer a keepalive '
                || 'within {}.',
                option_for(system, 'specify_keepalive_timeout', 'set_keepalive_timeout')
            )
        ),
        format(
            'Tell workers their limit with `--wall-time` (from a factory, in `--extra-options`) and give tasks {}, '
            || 'so that none starts on a worker that is about to end.',
            option_for(system, 'specify_running_time_min', 'set_time_min')
        )
    ) as advice,
    lost_s / 3600 as hours_lost,
    'eviction' as lost_to,
    coalesce(replayed_s, lost_share * makespan_s) as saving_s,
    replayed_s is null as saving_is_rough,
    'Had no worker been lost' as supposing,
    lost_share * wall_s as cost_s,
    if(has_task_detail, 'workers_over_time', 'workers_so_far') as chart,
    episode_start_at, episode_end_at
from judged
left join (select run_id, saving_s as replayed_s from run_savings where cause = 'workers_lost') using (run_id)
where greatest(lost_share, replayed_s / wall_s) >= threshold('cost.note') or lost_s / 3600 >= threshold('cost.hours')
