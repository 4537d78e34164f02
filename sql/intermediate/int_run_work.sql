-- What each run set out to do, and how much of it got done. A transactions log tells how each task ended; counters
-- only count results, so there a task that failed and was submitted again counts twice. One row per run.
-- incremental: run_id
with kinds as (
    select run_id, coalesce(list(category order by category) filter (category != 'default'), []) as task_kinds
    from (
        select run_id, category from task_categories semi join changed_runs using (run_id) where tasks > 0
        union
        select run_id, category from categories semi join changed_runs using (run_id)
        anti join int_task_totals using (run_id)
        where tasks_succeeded > 0 or tasks_failed > 0 or tasks_waiting > 0 or tasks_on_workers > 0
    )
    group by run_id
),

counted as (
    select
        run_id,
        coalesce(
            not_below_zero(detail.tasks_succeeded - detail.tasks_recovery), totals.tasks_succeeded, totals.tasks_done, 0
        )::double as succeeded,
        coalesce(detail.tasks_failed, totals.tasks_unsuccessful, 0)::double as failed,
        coalesce(detail.tasks_unfinished, totals.tasks_unfinished, 0)::double as unfinished,
        succeeded + failed + unfinished as in_all,
        quotient(failed + unfinished, in_all) as missing_share
    from run_totals as totals
    semi join changed_runs using (run_id)
    left join int_task_totals as detail using (run_id)
)

select
    run_id,
    try_cast(in_all as bigint) as tasks_set,  -- Tasks that the run was given, without libraries, recovery tasks and cancelled ones.
    task_kinds,  -- The names of the run's task categories but `default`, in order; NULL where the records have no categories.
    case
        when failed > succeeded then 'failed'
        when missing_share <= comparison_limit('same') then 'finished'
        else 'incomplete'
    end as completion,  -- failed if most of the run's results were failures; else finished if 95% of the tasks succeeded, or incomplete.
    case
        when completion = 'finished' then 0
        when completion = 'incomplete' and succeeded > 0 then ceil(missing_share * 10)
        else 99
    end::integer as standing,  -- Orders runs before their time does: 0 if finished, 1 to 10 by the tenths of tasks missing, 99 if failed or with no success.
    case
        when in_all = 0 then 'it ran no task'
        when failed > 0 then format('{:,.0f} of {} failed', failed, readable_count(in_all, 'task'))
            || if(unfinished > 0, format(' and {:,.0f} had no result', unfinished), '')
        when unfinished > 0 then format('{:,.0f} of {} had no result', unfinished, readable_count(in_all, 'task'))
    end as shortfall  -- The tasks that did not succeed, in words; NULL if all did.
from counted
left join kinds using (run_id)
