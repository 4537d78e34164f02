-- What the rules in sql/rules/ found. A rule whose inputs are missing says nothing. One row per run and rule.
with fired as (
    select
        run_id, rule, concern, title, evidence, advice, hours_lost, lost_to,
        saving_s, saving_is_rough, supposing, cost_s, episode_start_at, episode_end_at, chart, category, hosts, task_ids,
        -- A user's rule may have a word of its own, which is taken for a note.
        coalesce(list_position(['note', 'warning', 'critical'], lower(trim(results.severity))), 1)
            as severity_rank,  -- 1 for a note, 2 for a warning, 3 for critical.
        ['note', 'warning', 'critical'][severity_rank] as severity
    from stg_rule_results as results
    where results.severity is not null and evidence is distinct from ''
),

-- A finding gives way to one that explains it or would contradict it, from that one's given severity on.
precedence (silenced, silencer, from_rank) as (
    values
    ('tasks_failing', 'bad_host', 1),
    ('compute_wasted', 'bad_host', 1),
    ('compute_wasted', 'resource_exhaustion', 1),
    ('compute_wasted', 'libraries_failing', 1),
    ('dispatch_stopped', 'libraries_failing', 1),
    ('slow_staging', 'libraries_failing', 1),
    ('manager_saturated', 'input_resent', 2),
    ('manager_saturated', 'redispatch_loop', 2),
    ('stalled', 'redispatch_loop', 2),
    ('stalled', 'stragglers', 1),
    ('stalled', 'slow_staging', 2),
    ('stalled', 'slow_host', 1),
    ('serial_work', 'application_bound', 2),
    ('idle_beside_backlog', 'tasks_do_not_fit', 1),
    ('idle_beside_backlog', 'application_bound', 1),
    ('idle_beside_backlog', 'manager_saturated', 2),
    ('idle_beside_backlog', 'input_resent', 2),
    ('idle_beside_backlog', 'serial_work', 1),
    ('idle_beside_backlog', 'slow_staging', 2),
    ('idle_beside_backlog', 'over_allocated', 1),
    ('idle_beside_backlog', 'libraries_failing', 1),
    ('idle_beside_backlog', 'recovery_loop', 2),
    ('idle_beside_backlog', 'compute_wasted', 3),
    ('idle_beside_backlog', 'redispatch_loop', 2),
    ('idle_beside_backlog', 'resource_exhaustion', 2),
    ('small_pool', 'workers_lost', 1),
    ('small_pool', 'no_workers', 1),
    ('small_pool', 'libraries_failing', 1),
    ('small_pool', 'manager_saturated', 2),
    ('small_pool', 'application_bound', 2),
    ('small_pool', 'serial_work', 1),
    ('short_queue', 'application_bound', 1),
    ('short_queue', 'manager_saturated', 1),
    ('whole_worker_tasks', 'over_allocated', 1),
    ('idle_workers', 'forgotten', 2),
    ('idle_workers', 'application_bound', 1),
    ('room_to_scale', 'manager_saturated', 1),
    ('room_to_scale', 'application_bound', 1),
    ('room_to_scale', 'forgotten', 1)
),

silenced as (
    select fired.run_id, precedence.silenced as rule
    from fired
    inner join precedence on fired.rule = precedence.silencer and fired.severity_rank >= precedence.from_rank
    union all
    -- A larger pool is no advice for a run that has something to mend first.
    select run_id, unnest(['room_to_scale', 'short_queue', 'whole_worker_tasks']) as rule
    from fired
    where severity_rank >= 2 and concern in ('work', 'time')
    union all
    -- A few idle cores are what these findings are about already.
    select run_id, rule
    from fired
    semi join (from fired where rule in ('stragglers', 'serial_work', 'slow_staging', 'stalled')) using (run_id)
    where rule = 'idle_workers' and severity = 'note'
),

kept as (
    select
        * replace (
            -- Users' rules need not say what they concern.
            coalesce(concern, ['advice', 'time', 'work'][severity_rank]) as concern,
            at_most(case when saving_s >= greatest(1, wall_s / 100) then saving_s::double end, wall_s) as saving_s,
            at_most(nullif(hours_lost::double, 0), pool_hours) as hours_lost
        )
    from fired
    anti join silenced using (run_id, rule)
    left join (select run_id, wall_s, coalesce(tasks_unfinished, 0) = 0 as is_complete from run_totals) using (run_id)
    left join (select run_id, pool_hours from run_activity) using (run_id)
)

select
    run_id,
    rule,  -- Name of the rule's file.
    severity,  -- note, warning or critical.
    concern,  -- work if tasks failed or cannot go on, time for a cause of delay, advice for how the run might be sized.
    coalesce(title, replace(rule, '_', ' ')) as title,  -- The finding in a few words.
    evidence,  -- The run's own numbers. Names are marked: “category”, «file», ‹host›.
    advice,  -- What to try, with options in backticks as the run's system spells them.
    hours_lost,  -- Worker task-hours that were held and lost, at most what the pool offered; NULL if none were.
    coalesce(lost_to, rule) as lost_to,  -- failure, eviction, idleness, or the rule. Findings that share one count the same hours.
    saving_s,  -- How much sooner the run would have ended without this cause; NULL where that cannot be told.
    case when saving_s is not null then coalesce(saving_is_rough, true) end
        as saving_is_rough,  -- Whether saving_s is an estimate from totals, and not measured or replayed.
    coalesce(supposing, 'Without this') || case
        when not is_complete then format(', the run would have got as far roughly {} sooner.', readable_duration(saving_s))
        when saving_is_rough is not false
            then format(', the run would have ended roughly {} sooner.', readable_duration(saving_s))
        when saving_s < wall_s / 10 then format(', the run would have ended {} sooner.', readable_duration(saving_s))
        else format(
            ', the run would have taken {}, not {}.', readable_duration(wall_s - saving_s), readable_duration(wall_s)
        )
    end as saving,  -- The time that removing the cause would save, in a sentence.
    episode_start_at,  -- Start of the stretch of time that shows the finding best; NULL for the whole run.
    episode_end_at,  -- End of the stretch of time that shows the finding best; NULL for the whole run.
    chart,  -- Name of the run's chart that shows the finding.
    category,  -- The category that the evidence names, if any.
    hosts,  -- Labels of the hosts that the finding blames; `hosts` has their addresses.
    task_ids,  -- The tasks that the finding names.
    severity_rank,
    row_number() over (
        partition by run_id
        order by
            concern != 'work',
            if(concern = 'work', severity_rank, least(severity_rank, 2)) desc,
            concern = 'advice',
            case when concern = 'time' then coalesce(saving_s, cost_s) end desc nulls last,
            -- Among equals, a particular fault goes before general advice, and before the waste that it causes.
            list_position(['room_to_scale', 'whole_worker_tasks', 'compute_wasted'], rule) nulls first,
            hours_lost desc nulls last,
            rule
    ) as rank  -- 1 for the headline. Failed work comes first, then warnings before notes, each by the time that they cost.
from kept
