-- The manager spends much of its time sending, receiving and keeping its books.
with judged as (
    select
        *,
        grade(
            observed_busy_share,
            threshold('manager_saturated.note'), threshold('manager_saturated.warning'),
            threshold('manager_saturated.critical')
        ) as severity,
        quotient(bytes_sent::double + bytes_received, busy_share * accounted_s)
        >= threshold('manager_saturated.many_bytes_per_s') as moves_many_bytes
    from run_totals
    inner join run_activity using (run_id)
    left join (select run_id, own_concurrency, useful_concurrency from run_scaling) using (run_id)
    where manager_time_s >= threshold('held.min_s') and tasks_dispatched > 0
)

select
    run_id,
    severity,
    if(severity = 'note', 'The manager is getting busy', 'The manager is the bottleneck') as title,
    concat_ws(
        ' ',
        format('It was busy for {} of its time.', readable_share(observed_busy_share)),
        format(
            'Each task cost it {} and moved {}, against {} of run time.',
            readable_duration(quotient(busy_share * accounted_s, tasks_done)),
            readable_bytes(bytes_per_task), readable_duration(mean_task_s)
        )
    ) as evidence,
    concat_ws(
        ' ',
        if(
            severity != 'critical' and useful_concurrency > 1.25 * own_concurrency,
            format(
                'More workers help only up to about {:,} tasks at once; it had {:,}.', useful_concurrency, own_concurrency
            ),
            'More workers will not help.'
        ),
        case
            when not coalesce(moves_many_bytes, false) then 'Keep the queue short: submit only while `hungry()`.'
            when system = 'taskvine'
                then 'Move less through it: `cache=True` on shared inputs, `enable_peer_transfers`, '
                || 'and `declare_temp` for intermediate files.'
            else 'Move less through it: put a `--foreman` in front of the workers, '
                || 'or set `cache=True` on shared inputs.'
        end
    ) as advice
from judged
where severity is not null
