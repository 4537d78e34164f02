-- Whether the runs are a fleet, which is followed through time, and not experiments, which are compared: there are
-- several, and a catalog heard some, or logs show three at a time for a day.
create macro archive_is_fleet() as (
    select count(*) > 1 and coalesce(
        bool_or(snapshots > log_snapshots)
        or sum(wall_s) >= 3 * greatest(86400, seconds_between(min(started_at), max(last_seen_at))),
        false
    )
    from run_totals
);

-- The time of the archive's last record, from which "today" and "last week" count back.
create macro archive_end() as (select max(archive_end_at) from int_verdicts);

-- The warnings and critical findings of the runs heard in the archive's last `period`, the most urgent first.
create macro troubles_within(period) as table
select
    row_number() over (order by severity_rank desc, findings.hours_lost desc nulls last, rank, run_id) as urgency,
    owner, project, label, started_at, last_seen_at, is_foreman,
    findings.*
from findings
inner join (select run_id, label, owner, project, started_at, last_seen_at, is_foreman from int_run_rows) using (run_id)
where severity_rank >= 2 and last_seen_at > archive_end() - period
-- The waste that a fault causes is no second thing to tell.
qualify rule != 'compute_wasted' or severity_rank > coalesce(
    max(severity_rank) filter (rule != 'compute_wasted') over (partition by run_id, lost_to), 0
);

-- The owners with such a finding, each with the most urgent one.
create macro contacts_within(period) as table
with troubles as (
    select * from troubles_within(period)
),

-- A foreman's hours are also its parent's.
stakes as (
    select owner, count(*) as runs, sum(millionths(hours_lost) * (not is_foreman)::int) / 1e6 as hours
    from (select distinct owner, run_id, is_foreman from troubles)
    inner join (select run_id, hours_lost from int_verdicts) using (run_id)
    group by owner
)

select
    row_number() over (order by urgency) as rank,  -- 1 for the person to contact first: critical before warning, then by hours lost.
    worst.owner,  -- The owner to contact; NULL stands for all runs that name no owner.
    project,
    run_id,  -- The run with this owner's most urgent finding.
    label,
    last_seen_at,
    rule,
    severity,  -- Severity of this owner's most urgent finding: warning or critical.
    title,
    evidence,
    saving,
    advice,
    hours_lost,  -- Worker task-hours lost to this owner's most urgent finding; NULL if it cost none.
    runs as troubled_runs,  -- This owner's runs in the period that have a warning or a critical finding.
    nullif(greatest(hours, hours_lost), 0) as troubled_hours_lost  -- Worker task-hours lost by all of this owner's runs in the period that have a warning or a critical finding.
from (select * from troubles qualify urgency = min(urgency) over (partition by owner)) as worst
inner join stakes on worst.owner is not distinct from stakes.owner;

-- What is new in the archive's last `period`. Nothing is, if the archive holds no record from before it.
create macro changes_within(period) as table
with heard as (
    select owner, project, first_seen_at, last_seen_at, archive_end() - period as from_at
    from run_totals
    qualify min(first_seen_at) over () <= from_at
),

troubles as (
    select
        owner,
        rule,
        min(coalesce(episode_start_at, started_at)) as first_at,
        max(last_seen_at) as last_at,
        arg_min(title, urgency) as title,
        arg_min(run_id, urgency) as run_id,
        count(*) as runs,
        sum(millionths(hours_lost)) / 1e6 as hours_lost
    from troubles_within(period * 2)
    group by owner, rule
),

active as (
    select distinct owner, from_at from heard where last_seen_at > from_at
)

select
    if(first_at > from_at, 'new_trouble', 'cleared') as kind,  -- new_trouble: a warning or worse that the owner did not have in the period before. cleared: the reverse, though the owner still runs. Or new_owner, or new_project.
    troubles.owner,  -- The owner concerned; NULL for a new project, or for runs that name none.
    null::text as project,  -- The project, where kind is new_project.
    rule,  -- The rule that began or ceased to fire.
    title,
    run_id,  -- The run in which the rule's finding was most urgent.
    if(first_at > from_at, first_at, last_at) as changed_at,  -- When the trouble, owner or project was first seen; for cleared, last seen.
    runs,  -- Runs with the trouble, or of the new owner or project.
    hours_lost  -- Worker task-hours that the owner's runs lost to the trouble.
from troubles
inner join active on troubles.owner is not distinct from active.owner
where first_at > from_at or last_at <= from_at
union all by name
select if(grouping(owner) = 0, 'new_owner', 'new_project') as kind, owner, project, min(first_seen_at) as changed_at, count(*) as runs
from heard
group by grouping sets ((owner), (project))
having min(first_seen_at) > min(from_at) and coalesce(owner, project) is not null;

-- The archive's last `period` in figures, and the period before it if the archive begins earlier and has records in it.
create macro totals_within(period) as table
with periods as (
    select periods_ago, archive_end() - period * (periods_ago + 1) as from_at, archive_end() - period * periods_ago as to_at
    from (values (0), (1)) as counts (periods_ago)
    where to_at is not null and (periods_ago = 0 or (
        -- A catalog's first record comes some minutes into the period that it covers.
        from_at + period / 100 >= (select min(first_seen_at) from run_totals)
        and exists (select 1 from fleet_hourly where hour > from_at and hour <= to_at)
    ))
),

ended as (
    select
        periods_ago,
        count(run_id) as runs,  -- Runs that were last heard in the period.
        count(distinct owner) as owners,  -- Distinct owners of the runs that were last heard in the period.
        count(*) filter (severity_rank >= 2) as troubled_runs,  -- Runs last heard in the period that have a warning or a critical finding.
        sum(millionths(hours_lost)) filter (not is_foreman) / 1e6 as hours_lost  -- Worker task-hours lost by the runs that were last heard in the period.
    from periods
    left join int_run_rows on last_seen_at > from_at and last_seen_at <= to_at
    group by periods_ago
),

used as (
    select
        periods_ago,
        sum(tasks_done)::double as tasks_done,  -- Attempts retrieved in the period's clock hours, while their runs were being heard.
        sum(millionths(cores_inuse * covered_s)) / 3.6e9 as core_hours_allocated  -- Core-hours allocated to tasks in the period's clock hours, while their runs were being heard.
    from periods
    inner join fleet_hourly on hour > from_at and hour <= to_at
    group by periods_ago
)

select
    periods_ago,  -- 0 for the period that ends with the archive, 1 for the period before it.
    from_at,  -- Start of the period, UTC.
    to_at,  -- End of the period, UTC.
    * exclude (periods_ago, from_at, to_at)
from periods
left join ended using (periods_ago)
left join used using (periods_ago);
