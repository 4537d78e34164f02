-- In these macros `dimension` is 'owner' or 'project', and `name` is that owner or project.

-- Each name's totals, and its latest 20 runs against as many before them, or its later half against the earlier.
create macro summary_by(dimension) as table
with named as (
    select
        if(dimension = 'owner', owner, project) as name,
        row_number() over (partition by name order by started_at desc, run_id) as recency,
        least(count(*) over (partition by name) // 2, 20) as half,
        recency <= half as is_later,
        recency > half and recency <= 2 * half as is_earlier,
        severity_rank >= 2 as is_troubled,
        started_at,
        run_totals.last_seen_at,
        if(is_foreman, null, tasks_unsuccessful::double) as failures,
        failures + tasks_succeeded as results,
        if(is_foreman, null, millionths(hours_lost)) as lost,
        used.* exclude (run_id)
    from run_totals
    inner join int_verdicts using (run_id)
    left join (
        select
            run_id,
            sum(tasks_done) as tasks,
            sum(millionths(3600 * task_hours)) as task_us,
            sum(millionths(3600 * core_hours_allocated)) as core_us
        from usage_daily
        group by run_id
    ) as used using (run_id)
    where name is not null
)

select
    name,
    count(*) as runs,  -- Runs in the archive.
    count(*) filter (is_troubled) as troubled_runs,  -- Runs with a warning or a critical finding.
    min(started_at) as first_started_at,  -- Start of the first run.
    max(last_seen_at) as last_seen_at,  -- When any of the runs was last heard.
    try_cast(sum(tasks) as bigint) as tasks_done,  -- Attempts retrieved, successful or not.
    quotient(sum(failures), sum(results)) as failure_rate,  -- Share of the results that are failures.
    sum(task_us) / 3.6e9 as task_hours,  -- Run time of the attempts retrieved, not weighted by cores.
    sum(core_us) / 3.6e9 as core_hours_allocated,  -- Cores allocated to tasks, over time; not measured use.
    sum(lost) / 1e6 as hours_lost,  -- Worker task-hours that were held and lost, to failures, evictions or idleness.
    any_value(half) as runs_compared,  -- Runs in each of the two groups that the trend compares: the latest, and as many before them.
    min(started_at) filter (is_earlier) as earlier_from_at,  -- Start of the first run in the trend's earlier group.
    min(started_at) filter (is_later) as later_from_at,  -- Start of the first run in the trend's later group.
    count(*) filter (is_troubled and is_earlier) as earlier_troubled,  -- Runs with a warning or a critical finding in the trend's earlier group.
    count(*) filter (is_troubled and is_later) as later_troubled,  -- Runs with a warning or a critical finding in the trend's later group.
    quotient(sum(failures) filter (is_earlier), sum(results) filter (is_earlier)) as earlier_failure_rate,  -- Share of the results that are failures in the trend's earlier group of runs.
    quotient(sum(failures) filter (is_later), sum(results) filter (is_later)) as later_failure_rate,  -- Share of the results that are failures in the trend's later group of runs.
    sum(lost) filter (is_earlier) / 1e6 as earlier_hours_lost,  -- Worker task-hours lost by the trend's earlier group of runs.
    sum(lost) filter (is_later) / 1e6 as later_hours_lost,  -- Worker task-hours lost by the trend's later group of runs.
    case
        when runs_compared < 3 then null
        -- The z-test of two shares, for groups of equal size.
        when abs(later_troubled - earlier_troubled) <= 2 * sqrt(
            (later_troubled + earlier_troubled) * (1 - (later_troubled + earlier_troubled) / (2 * runs_compared))
        ) then 'steady'
        when later_troubled < earlier_troubled then 'better'
        else 'worse'
    end as trend  -- better or worse if the latest runs and those before them differ in how many have a warning or worse, by over two standard errors; else steady. NULL with under 6 runs.
from named
group by name;

-- Each rule that fired in a name's runs: how often, at what cost, and the latest of its most severe findings.
create macro findings_by(dimension) as table
with sums as (
    select
        if(dimension = 'owner', owner, project) as name,
        rule,
        count(*) as runs,
        count(*) filter (severity_rank >= 2) as troubled_runs,
        sum(millionths(hours_lost)) filter (not is_foreman) / 1e6 as hours_lost,
        min(started_at) as first_at,
        max(last_seen_at) as last_at,
        arg_min(run_id, (-severity_rank, -epoch_us(last_seen_at), run_id)) as run_id
    from findings
    inner join (select run_id, owner, project, started_at, last_seen_at, is_foreman from int_run_rows) using (run_id)
    where name is not null
    group by name, rule
)

select sums.* exclude (run_id), severity, severity_rank, run_id, label, title, evidence, advice
from sums
inner join findings using (run_id, rule)
inner join (select run_id, label from int_run_rows) using (run_id)
qualify row_number() over (partition by name, rule order by rank) = 1;

-- Each name's usage by day; by week if it spans over 120 days, and by month if over 120 weeks.
create macro usage_steps_by(dimension) as table
with days as (
    select
        if(dimension = 'owner', owner, project) as name,
        max(day) over (partition by name) - min(day) over (partition by name) as span_days,
        case when span_days <= 120 then 'day' when span_days <= 840 then 'week' else 'month' end as step,
        usage_daily.*
    from usage_daily
    inner join (select run_id, owner, project from run_totals) using (run_id)
    where name is not null
)

select
    name,
    date_trunc(step, day)::timestamp as step_at,
    step_at + ('1 ' || step)::interval as step_end_at,
    sum(millionths(columns(['core_hours_allocated', 'core_hours_idle', 'tasks_succeeded', 'tasks_unsuccessful']))) / 1e6
from days
group by name, step, step_at;

-- A key by which labels sort with their numbers in order: run-2 before run-16.
create macro natural_order(label) as regexp_replace(regexp_replace(label, '(\d+)', '000000000000\1', 'g'), '0*(\d{12})', '\1', 'g');
