-- What the rules in sql/rules/ found. A rule whose inputs are missing says nothing. One row per run and rule.
with fired as (
    select *, list_position(['note', 'warning', 'critical'], severity) as severity_rank  -- 1 for a note, 2 for a warning, 3 for critical.
    from (
        select * from stg_rule_results
        union all by name
        -- What a rule may leave out.
        select
            null::double as saving_s, null::timestamp as episode_start_at, null::timestamp as episode_end_at,
            null::text as chart, null::text[] as hosts, null::bigint[] as task_ids
    )
    where severity is not null
),

-- A finding gives way to one that explains it or would contradict it, from that one's given severity on.
precedence (silenced, silencer, from_rank) as (
    values
    ('room_to_scale', 'manager_saturated', 1),
    ('room_to_scale', 'application_bound', 1),
    ('room_to_scale', 'tasks_do_not_fit', 1),
    ('room_to_scale', 'tasks_failing', 3),
    ('room_to_scale', 'stalled', 2),
    ('room_to_scale', 'forgotten', 1),
    ('idle_beside_backlog', 'tasks_do_not_fit', 1),
    ('idle_beside_backlog', 'application_bound', 1),
    ('idle_beside_backlog', 'manager_saturated', 2),
    ('whole_worker_tasks', 'manager_saturated', 2),
    ('idle_workers', 'forgotten', 2)
),

silenced as (
    select fired.run_id, precedence.silenced as rule
    from fired
    inner join precedence on fired.rule = precedence.silencer and fired.severity_rank >= precedence.from_rank
)

select
    run_id,
    rule,  -- Name of the rule's file.
    severity,  -- note, warning or critical.
    coalesce(title, replace(rule, '_', ' ')) as title,  -- The finding in a few words.
    evidence,  -- The run's own numbers.
    advice,  -- What to try, with options in backticks as the run's system spells them.
    nullif(hours_lost::double, 0) as hours_lost,  -- Worker task-hours that were held and lost; NULL if none were.
    coalesce(lost_to, rule) as lost_to,  -- failure, eviction or idleness. Findings that share one count the same hours.
    saving_s,  -- How much sooner the run would have ended without this cause; NULL where that cannot be told.
    case when saving_s is not null then true end as saving_is_rough,  -- Whether saving_s is an estimate from totals, and not from a replay of the run's tasks.
    format('This cost the run roughly {}.', readable_duration(saving_s)) as saving,  -- saving_s in a sentence.
    episode_start_at,  -- Start of the stretch of time that shows the finding best; NULL for the whole run.
    episode_end_at,  -- End of the stretch of time that shows the finding best; NULL for the whole run.
    chart,  -- Name of the run's chart that shows the finding.
    category,  -- The category that the evidence names, if any.
    hosts,  -- Labels of the hosts that the evidence names.
    task_ids,  -- The tasks that the evidence names.
    severity_rank,
    row_number() over (
        partition by run_id
        order by
            severity_rank desc,
            hours_lost desc nulls last,
            -- Among equals, a particular fault goes before general advice, and before the waste that it causes.
            list_position(['room_to_scale', 'whole_worker_tasks', 'compute_wasted'], rule) nulls first,
            rule
    ) as rank  -- 1 for the run's first finding: by severity, then hours_lost.
from fired
anti join silenced using (run_id, rule)
