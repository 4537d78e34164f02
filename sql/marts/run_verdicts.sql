-- Where each run stands at the end of the archive, and what its findings come to. One row per run.
with archive as (
    select
        greatest(max(last_seen_at), (select max(observed_at) from stored_services)) as archive_end_at  -- Time of the archive's last record, against which state is judged.
    from run_totals
),

losses as (
    select run_id, list_sum(list_sort(list(hours))) as hours_lost  -- Worker task-hours lost, each counted once however many findings name it.
    from (select run_id, lost_to, max(hours_lost) as hours from findings group by all)
    group by run_id
),

worst as (
    select *, count(*) over (partition by run_id) as finding_count from findings qualify rank = 1
)

select
    run_id,
    case
        when has_shutdown_record then 'ended'
        when seconds_between(last_seen_at, archive_end_at) <= threshold('running.silence_s') then 'running'
        when tasks_unfinished > 0 then 'last seen with work left'
        else 'ended'
    end as state,  -- running, ended, or last seen with work left.
    worst.severity as worst_severity,  -- Severity of the first finding; NULL with none.
    coalesce(worst.severity_rank, 0) as severity_rank,  -- 0 with no finding, 1 for a note, 2 for a warning, 3 for critical.
    worst.rule as top_rule,  -- Rule of the first finding.
    coalesce(worst.finding_count, 0) as findings,  -- Number of findings.
    losses.hours_lost,
    coalesce(
        -- The first sentence of our evidence holds only numbers.
        worst.title || ': ' || regexp_replace(lower(worst.evidence[1]) || worst.evidence[2:], '(?s)\. .*', '.'),
        worst.title || '.',
        case
            when coalesce(tasks_done, 0) = 0 then 'Too little to judge: no task had finished.'
            when is_lean
                then format('Nothing found, but its records hold little: {} done.', readable_count(tasks_done, 'task'))
            else format('Nothing found: {} done in {}.', readable_count(tasks_done, 'task'), readable_duration(wall_s))
        end,
        'Nothing found.'
    ) as verdict,  -- The first finding in one line.
    time_left_s,
    archive_end_at
from run_totals
cross join archive
left join run_activity using (run_id)
left join worst using (run_id)
left join losses using (run_id)
