-- The application keeps control while workers go without work, since the manager acts only inside its wait call.
-- incremental: run_id
with holdups as (
    select
        run_id,
        timed_us,
        application_us,
        case
            when has_backlog then at_most(application_us, coalesce(1 - share_of(running_us, offered_us), 1) * span_us)
            -- With nothing queued, only the time in which no task ran at all is surely the application's.
            else at_most(application_us, coalesce(not_below_zero(span_us - running_us), 0))
        end as cost_us,
        not_below_zero(offered_us - running_us) * quotient(cost_us, span_us) as idle_us
    from int_manager_time
    semi join changed_runs using (run_id)
),

measured as (
    select
        run_id,
        sum(application_us) / sum(timed_us) as share,
        sum(round(cost_us)) / 1e6 as cost_s,
        sum(round(cost_us)) / sum(timed_us) as cost_share,
        sum(application_us) / 1e6 as application_s,
        sum(round(idle_us)) / 3600e6 as hours_lost
    from holdups
    group by run_id
    having sum(timed_us) / 1e6 >= threshold('held.min_s')
),

judged as (
    select
        *,
        coalesce(share, backlog_application_share) as outside_share,
        coalesce(application_s, outside_share * accounted_s) as outside_s
    from run_totals
    semi join changed_runs using (run_id)
    inner join (select run_id, manager_time_s, backlog_application_share from run_activity) using (run_id)
    left join measured using (run_id)
    left join (select run_id, would_help from run_scaling) using (run_id)
    where
        manager_time_s >= threshold('held.min_s') and tasks_done > 0
        and coalesce(cost_share >= threshold('cost.warning'), true)
)

select
    run_id,
    grade(outside_share, threshold('application_bound.note'), threshold('application_bound.warning'), null) as severity,
    'time' as concern,
    'The application holds up the manager' as title,
    concat_ws(
        ' ',
        readable_share(outside_share) || ' of the time at work was spent in the application, outside the wait call.',
        format(
            'That is {} for each task, which itself runs for {}.',
            readable_duration(outside_s / tasks_done), readable_duration(mean_task_s)
        )
    ) as evidence,
    no_use_scaling(would_help) || 'Tasks are dispatched and fetched only inside `wait()`: return to it sooner, '
    || 'submit several tasks before waiting, and move post-processing into tasks.' as advice,
    'idleness' as lost_to,
    case when makespan_s is not null then cost_s end as saving_s,
    'Had workers never waited for it' as supposing,
    coalesce(cost_s, outside_s) as cost_s,
    'manager_shares' as chart,
    hours_lost
from judged
