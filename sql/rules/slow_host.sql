-- A few hosts take far longer over their tasks than the others do.
-- incremental: run_id
-- requires: int_slow_host_attempts
with by_host as (
    select run_id, list(host_label order by delay_us desc, host_label) as hosts
    from (select run_id, host_label, sum(millionths(delay_s)) as delay_us from int_slow_host_attempts group by all)
    semi join changed_runs using (run_id)
    group by run_id
),

times as (
    select run_id, count(*) as slow_tasks, median(run_s) as slow_s, median(usual_s) as usual_s
    from int_slow_host_attempts
    semi join changed_runs using (run_id)
    group by run_id
)

select
    run_id,
    grade_cost(saving_s, wall_s) as severity,
    'time' as concern,
    if(len(hosts) = 1, 'One host is slow', 'Some hosts are slow') as title,
    format(
        'On {}, {} typically took {}, against {} for like tasks on the other {}.',
        named_hosts(hosts), readable_count(slow_tasks, 'task'), readable_duration(slow_s), readable_duration(usual_s),
        readable_count(all_hosts - len(hosts), 'host')
    ) as evidence,
    format(
        'Start workers elsewhere in place of {} (under HTCondor, with the factory''s `--condor-requirements`), '
        || 'or let the manager drop slow workers with {}.',
        if(len(hosts) = 1, 'that host', 'those hosts'),
        option_for(system, 'activate_fast_abort', 'enable_disconnect_slow_workers')
    ) as advice,
    total_delay_s / 3600 as hours_lost,
    format('With {} as fast as the others', if(len(hosts) = 1, 'this host', 'these hosts')) as supposing,
    'hosts' as chart,
    hosts, saving_s, saving_is_rough, episode_start_at, episode_end_at
from by_host
inner join times using (run_id)
inner join (from int_delay_costs where cause = 'slow_host') using (run_id)
inner join (select run_id, hosts as all_hosts from int_task_totals) using (run_id)
inner join (select run_id, system, wall_s from run_totals) using (run_id)
