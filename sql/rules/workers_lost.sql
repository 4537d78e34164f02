-- Many workers vanish, and take their tasks with them.
with judged as (
    -- Workers that left for want of work had nothing to lose, and a factory can supply hundreds of them.
    -- They must not hide losses that cost tasks.
    select
        *,
        if(lost_attempts > 0, coalesce(workers_idled_out, 0), 0) as spare,
        greatest(workers_lost, workers_joined - spare) as exposed
    from run_totals
    where workers_lost >= threshold('workers_lost.min_workers') and workers_joined is not null
)

select
    run_id,
    coalesce(
        grade(lost_attempt_rate, null, threshold('workers_lost.warning'), threshold('workers_lost.critical')), 'note'
    ) as severity,
    'Workers are being lost' as title,
    concat_ws(
        ' ',
        format('{:,} of {:,} workers were lost', workers_lost, exposed) || coalesce(format(
            ', and {} ({} of dispatches) never came back',
            readable_count(lost_attempts, 'attempt'), readable_share(lost_attempt_rate)
        ), '') || '.',
        format('Another {:,} left for want of work.', nullif(spare, 0)),
        case when workers_departed > workers_lost then format('In all, {:,} left unasked.', workers_departed) end
    ) as evidence,
    format(
        'Batch time limits and eviction are the usual causes. Tell workers their limit with `--wall-time`, '
        || 'and give tasks {}, so that none starts on a worker that is about to end.',
        option_for(system, 'specify_running_time_min', 'set_time_min')
    ) as advice,
    lost_attempts * mean_task_s / 3600 as hours_lost,
    'eviction' as lost_to
from judged
where workers_lost >= threshold('workers_lost.share') * exposed
