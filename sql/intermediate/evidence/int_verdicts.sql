-- What each run's findings come to, and where it stood at the end of the archive. One row per run.
with archive as (
    select
        greatest(max(last_seen_at), (select max(ends_at) from int_part_service_hours)) as archive_end_at  -- Time of the archive's last record.
    from run_totals
),

losses as (
    select run_id, list_sum(list_sort(list(hours))) as hours
    from (select run_id, lost_to, max(hours_lost) as hours from findings group by all)
    group by run_id
),

headlines as (
    select
        run_id,
        arg_max(severity, severity_rank) as worst_severity,  -- The highest severity among the run's findings; NULL with none.
        max(severity_rank) as worst_rank,
        count(*) as finding_count,
        arg_min(rule, rank) as top_rule,  -- Rule of the run's first finding.
        arg_min(title, rank) as title,
        -- The first sentence. A name may hold a full stop, so names are passed over whole.
        regexp_extract(arg_min_null(evidence, rank), '(?s)^(?:“[^”]*”|«[^»]*»|.)*?(?:\. |$)')
            .regexp_replace('\. ?$', '') as sentence
    from findings
    group by run_id
)

select
    run_id,
    if(
        not has_shutdown_record and tasks_unfinished > 0, 'last seen with work left', 'ended'
    ) as quiet_state,  -- The run's state once it has fallen silent: ended, or last seen with work left.
    if(
        not has_shutdown_record and seconds_between(last_seen_at, archive_end_at) <= threshold('running.silence_s'),
        'running', quiet_state
    ) as archive_state,  -- The run's state at archive_end_at: running, ended, or last seen with work left.
    worst_severity,
    coalesce(worst_rank, 0) as severity_rank,  -- 0 with no finding, else the highest among them: 1 for a note, 2 for a warning, 3 for critical.
    top_rule,
    coalesce(finding_count, 0) as findings,  -- Number of findings.
    at_most(losses.hours, pool_hours) as hours_lost,  -- Worker task-hours lost, each counted once however many findings name it; NULL if none were.
    coalesce(
        title || ': ' || lower(sentence[1]) || sentence[2:] || '.',
        title || '.',
        case
            when tasks_submitted = 0 and coalesce(tasks_done, 0) = 0 then 'Too little to judge: no task was submitted.'
            when coalesce(tasks_done, 0) = 0 then concat(
                'Too little to judge: no task had finished', ' after ' || wall_time,
                case when workers_joined = 0 then ', and no worker had joined' else ', ' || work_left end, '.'
            )
            when is_lean
                then format('Nothing found, but its records hold little: {} done.', readable_count(tasks_done, 'task'))
            else format(
                'Nothing found: {} done in {}{}{}.',
                readable_count(coalesce(tasks_succeeded::double + tasks_unsuccessful, tasks_done), 'task'),
                wall_time, coalesce(format(', of which {:,} failed', nullif(tasks_unsuccessful, 0)), ''),
                coalesce(case when has_shutdown_record then ', and stopped ' || work_left end, '')
            )
        end,
        'Nothing found.'
    ) as verdict,  -- The run's first finding in one line.
    time_left_low_s,
    time_left_s,
    time_left_high_s,
    archive_end_at,
    last_seen_at,
    last_seen_at + to_microseconds((1e6 * least(threshold('running.silence_s'), 1e10))::bigint) as silent_from_at,
    work_left
from (
    select
        *,
        readable_duration(wall_s) as wall_time,
        'with ' || readable_count(nullif(tasks_unfinished, 0), 'task') || ' left' as work_left
    from run_totals
)
cross join archive
left join run_activity using (run_id)
left join headlines using (run_id)
left join losses using (run_id)
