-- Failures gather on a few hosts, while the same kind of task succeeds on the others.
-- incremental: run_id
-- requires: int_failures
with failures as (
    -- A task that is over its limits fails anywhere.
    select * from int_failures semi join changed_runs using (run_id) where exhausted is null
),

marked as (
    select
        run_id, host_label, attempts_succeeded, coalesce(failed, 0) as failed,
        coalesce(failed >= 3 and failed / (failed + attempts_succeeded) >= threshold('bad_host.failure_rate'), false)
            as is_bad
    from hosts
    semi join failures using (run_id)
    left join (select run_id, host_label, sum(failures)::bigint as failed from failures group by all)
        using (run_id, host_label)
),

tallies as (
    select
        run_id,
        list(host_label order by failed desc, host_label) filter (is_bad) as hosts,
        count(*) as all_hosts,
        sum(failed)::bigint as all_failed,
        sum(failed) filter (is_bad)::bigint as bad_failed,
        sum(failed + attempts_succeeded) filter (is_bad)::bigint as bad_results,
        sum(failed + attempts_succeeded) filter (not is_bad)::bigint as other_results
    from marked
    group by run_id
    having
        len(hosts) <= count(*) filter (failed + attempts_succeeded > 0) / 2
        and bad_failed >= greatest(5, threshold('bad_host.share') * all_failed)
        and bad_failed / bad_results >= 5 * (all_failed - bad_failed) / other_results
        -- The others ran enough to have shown it, had they been as bad.
        and other_results * bad_failed / bad_results >= 10
),

endings as (
    select
        run_id, ending, meaning, category,
        sum(sum(millionths(run_s))) over whole_run / 3600e6 as hours_lost,
        min(min(first_at)) over whole_run as episode_start_at,
        max(max(last_at)) over whole_run as episode_end_at
    from failures
    semi join (from marked where is_bad) using (run_id, host_label)
    group by run_id, ending, meaning, category
    window whole_run as (partition by run_id)
    qualify row_number() over (whole_run order by sum(failures) desc, ending, category) = 1
),

-- A category that runs only on those hosts may be at fault itself.
sound_elsewhere as (
    select distinct run_id, category
    from attempts
    semi join (from marked semi join tallies using (run_id) where not is_bad) using (run_id, host_label)
    where outcome = 'succeeded' and not is_library
)

select
    run_id,
    grade(
        bad_failed / (bad_results + other_results),
        threshold('bad_host.note'), threshold('bad_host.warning'), threshold('tasks_failing.critical')
    ) as severity,
    'work' as concern,
    if(len(hosts) = 1, 'One host fails its tasks', 'A few hosts fail their tasks') as title,
    concat_ws(
        ' ',
        format(
            '{} {:,} failures were on {:,} of {:,} hosts: {}.',
            if(bad_failed = all_failed, 'All', format('{:,} of', bad_failed)), all_failed, len(hosts), all_hosts,
            named_hosts(hosts)
        ),
        format(
            'There {:,} of {:,} attempts failed, most often with {}; elsewhere {:,} of {:,} did.',
            bad_failed, bad_results, ending, all_failed - bad_failed, other_results
        ),
        meaning
    ) as evidence,
    format(
        'Keep workers off {} (under HTCondor, with the factory''s `--condor-requirements`), or call `block_host`. '
        || 'Then submit the failed tasks again.',
        if(len(hosts) = 1, 'that host', 'those hosts')
    ) as advice,
    'failure' as lost_to,
    'hosts' as chart,
    hosts, hours_lost, episode_start_at, episode_end_at
from tallies
inner join endings using (run_id)
semi join sound_elsewhere
    on tallies.run_id = sound_elsewhere.run_id and endings.category is not distinct from sound_elsewhere.category
