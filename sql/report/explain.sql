-- What `queuescope explain` says about the runs with the ids $ids, worst first. One row per run.
with chosen as (
    select * from runs semi join (select unnest($ids) as run_id) using (run_id)
),

listed as (
    select run_id, list(
        struct_pack(rule, concern, severity, title, evidence, advice, saving, saving_s, hours_lost) order by rank
    ) as listed_findings
    from findings
    semi join chosen using (run_id)
    group by run_id
),

addresses as (
    select run_id, json_group_object(host_label, host) as addresses from hosts semi join chosen using (run_id) group by run_id
),

predictions as (
    select run_id, list(struct_pack(concurrency, predicted_s) order by concurrency) as what_if
    from what_if
    semi join chosen using (run_id)
    group by run_id
),

core_uses as (
    select run_id, pool_core_s, unnest([
        {use: 'useful', core_s: useful_core_s},
        {use: 'failed', core_s: failed_core_s},
        {use: 'lost', core_s: lost_core_s},
        {use: 'unfinished', core_s: unfinished_core_s},
        {use: 'staging', core_s: staging_core_s},
        {use: 'awaiting retrieval', core_s: retrieval_core_s},
        {use: 'idle while tasks waited', core_s: idle_waiting_core_s},
        {use: 'idle with nothing to do', core_s: idle_empty_core_s}
    ], recursive := true)
    from run_core_time
    semi join chosen using (run_id)
),

core_accounts as (
    select
        run_id,
        readable_duration(pool_core_s) || ' of core time: '
        || string_agg(readable_share(core_s / pool_core_s) || ' ' || use, ', ' order by core_s desc, use) as core_account
    from core_uses
    where core_s > 0.005 * pool_core_s
    group by run_id, pool_core_s
)

select to_json(struct_pack(
    run_id, label, project, owner, system, version, state, started_at, last_seen_at, heard_ago_s, wall_s, snapshots,
    has_task_detail, startup_s, makespan_s, work_s, tail_s, wrapup_s,
    tasks_done, tasks_succeeded, tasks_unsuccessful, tasks_unfinished, failure_rate, mean_task_s, mean_concurrency,
    tasks_at_once, task_hours, goodput, polling_share, busy_share, manager_busy_share, application_share,
    polling_per_execute, bytes_per_task, workers_joined, workers_lost, workers_departed, lost_attempts, time_left_s,
    worst_severity, hours_lost, verdict,
    findings := coalesce(listed_findings, []),
    what_if := coalesce(predictions.what_if, []),
    useful_concurrency,
    scaling,
    addresses,
    in_brief := {
        Run: label,
        Owner: owner,
        "Started (UTC)": strftime(started_at, '%Y-%m-%d %H:%M'),
        Took: readable_duration(wall_s),
        Tasks: format('{:,}', coalesce(tasks_succeeded + tasks_unsuccessful, tasks_done)),
        Failed: format('{:,}', tasks_unsuccessful),
        Finding: listed_findings[1].severity || ': ' || listed_findings[1].title
    },
    -- Each line drops the parts that are unknown.
    figures := {
        Run: concat_ws(
            ', ', label, 'id ' || run_id, 'owner ' || owner,
            concat_ws(' ', case system when 'taskvine' then 'TaskVine' when 'work_queue' then 'Work Queue' end, version)
        ),
        State: concat_ws(' ', status, strftime(started_at, 'Started %Y-%m-%d %H:%M UTC.')),
        Tasks: concat_ws(
            ', ', coalesce(format('{:,} succeeded', tasks_succeeded), format('{:,} done', tasks_done)),
            format('{:,} failed', tasks_unsuccessful), readable_duration(mean_task_s) || ' each',
            format('{:,} at once', tasks_at_once), readable_number(task_hours) || ' task-hours',
            readable_bytes(nullif(bytes_per_task, 0)) || ' moved per task'
        ),
        Workers: concat_ws(
            ', ', format('{:,} joined', workers_joined), format('{:,} lost', workers_departed),
            format('{:,} connected last', workers_connected)
        ),
        Manager: concat_ws(
            '; ', readable_share(manager_busy_share) || ' busy' || if(makespan_s > 0, ' while tasks ran', ''),
            'of its whole life, ' || readable_share(polling_share) || ' polling (time to spare) and '
            || readable_share(application_share) || ' in the application'
        ),
        Time: concat_ws(
            ': ', readable_duration(wall_s),
            coalesce(
                'start-up ' || readable_duration(startup_s) || ', work ' || readable_duration(work_s)
                || ', tail ' || readable_duration(tail_s) || ', wrap-up ' || readable_duration(wrapup_s),
                'not split, as the first dispatch was not observed'
            )
        ),
        Cores: core_account,
        Scaling: scaling,
        Earlier: comparison
    }
))
from chosen
left join listed using (run_id)
left join addresses using (run_id)
left join predictions using (run_id)
left join core_accounts using (run_id)
left join (select run_id, useful_concurrency, summary as scaling from run_scaling) using (run_id)
left join (select run_id, summary as comparison from run_comparisons) using (run_id)
order by severity_rank desc, hours_lost desc nulls last, started_at desc, run_id
