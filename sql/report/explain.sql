-- What `queuescope explain` says about the runs whose id starts with $prefix, worst first. One row per run.
with chosen as (
    select * from runs where starts_with(run_id, $prefix)
),

listed as (
    select run_id, list(
        struct_pack(rule, severity, title, evidence, advice, hours_lost) order by rank
    ) as listed_findings
    from findings
    semi join chosen using (run_id)
    group by run_id
),

predictions as (
    select run_id, list(struct_pack(concurrency, predicted_s) order by concurrency) as what_if
    from what_if
    semi join chosen using (run_id)
    group by run_id
)

select to_json(struct_pack(
    run_id, project, owner, system, version, state, started_at, last_seen_at, wall_s, snapshots,
    tasks_done, tasks_succeeded, tasks_unsuccessful, tasks_unfinished, failure_rate, mean_task_s, mean_concurrency,
    task_hours, goodput, polling_share, busy_share, application_share, polling_per_execute, bytes_per_task,
    workers_joined, workers_lost, lost_attempts, time_left_s, worst_severity, hours_lost, verdict,
    findings := coalesce(listed_findings, []),
    what_if := coalesce(predictions.what_if, []),
    useful_concurrency,
    -- Each line drops the parts that are unknown.
    figures := {
        Run: concat_ws(
            ', ', run_id, project, 'owner ' || owner,
            concat_ws(' ', if(system = 'taskvine', 'TaskVine', 'Work Queue'), version)
        ),
        State: concat_ws(
            ', ', state || strftime(last_seen_at, ' at %Y-%m-%d %H:%M UTC'), 'after ' || readable_duration(wall_s),
            readable_count(nullif(tasks_unfinished, 0), 'task') || ' left',
            'about ' || readable_duration(time_left_s) || ' to go'
        ),
        Tasks: concat_ws(
            ', ', format('{:,} done', tasks_done), format('{:,} failed', tasks_unsuccessful),
            readable_duration(mean_task_s) || ' each', readable_number(mean_concurrency) || ' at once',
            readable_number(task_hours) || ' task-hours', readable_bytes(bytes_per_task) || ' moved per task'
        ),
        Workers: concat_ws(
            ', ', format('{:,} joined', workers_joined), format('{:,} lost', workers_lost),
            format('{:,} connected last', workers_connected)
        ),
        Manager: concat_ws(
            ', ', readable_share(polling_share) || ' polling (time to spare)', readable_share(busy_share) || ' busy',
            readable_share(application_share) || ' in the application'
        ),
        Scaling: scaling,
        Earlier: comparison
    }
))
from chosen
left join listed using (run_id)
left join predictions using (run_id)
left join (select run_id, useful_concurrency, summary as scaling from run_scaling) using (run_id)
left join (select run_id, summary as comparison from run_comparisons) using (run_id)
order by severity_rank desc, hours_lost desc nulls last, tasks_done desc nulls last, started_at, run_id
