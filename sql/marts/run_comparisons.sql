-- A run beside the median of up to ten runs that the same owner started earlier under the same project name.
-- Runs that finished no task are left out. One row per run that has such earlier runs.
-- materialized: view
with usual as (
    select
        run_id,
        wall_s,
        mean_task_s,
        not_below_zero(failure_rate) as failure_rate,
        tasks_per_hour,
        mean_concurrency,
        bytes_per_task,
        count(*) over earlier as earlier_runs,  -- Runs that the medians come from.
        last(run_id) over earlier as previous_run_id,  -- The latest of them.
        median(wall_s) over earlier as usual_wall_s,  -- Their median wall_s.
        median(mean_task_s) over earlier as usual_mean_task_s,  -- Their median mean_task_s.
        median(not_below_zero(failure_rate)) over earlier as usual_failure_rate,  -- Their median failure_rate.
        median(tasks_per_hour) over earlier as usual_tasks_per_hour,  -- Their median tasks_per_hour.
        median(mean_concurrency) over earlier as usual_mean_concurrency,  -- Their median mean_concurrency.
        median(bytes_per_task) over earlier as usual_bytes_per_task  -- Their median bytes_per_task.
    from run_totals
    where project is not null and tasks_done > 0
    window earlier as (
        partition by owner, project, is_foreman order by started_at, run_id rows between 10 preceding and 1 preceding
    )
),

ratios as (
    select
        *,
        quotient(wall_s, usual_wall_s) as wall_s_ratio,  -- This run's wall_s / the usual.
        quotient(mean_task_s, usual_mean_task_s) as mean_task_s_ratio,  -- This run's mean_task_s / the usual.
        quotient(failure_rate, usual_failure_rate) as failure_rate_ratio,  -- This run's failure_rate / the usual.
        quotient(tasks_per_hour, usual_tasks_per_hour) as tasks_per_hour_ratio,  -- This run's tasks_per_hour / the usual.
        quotient(mean_concurrency, usual_mean_concurrency) as mean_concurrency_ratio,  -- This run's mean_concurrency / the usual.
        quotient(bytes_per_task, usual_bytes_per_task) as bytes_per_task_ratio,  -- This run's bytes_per_task / the usual.
        threshold('comparison.change') as change
    from usual
    where earlier_runs > 0
)

select
    * exclude (wall_s, mean_task_s, failure_rate, tasks_per_hour, mean_concurrency, bytes_per_task, change),
    format('Against {}: {}.', readable_count(earlier_runs, 'earlier run'), coalesce(nullif(concat_ws(
        '; ',
        case when abs(failure_rate - usual_failure_rate) >= threshold('tasks_failing.note') then
            format('{} of tasks fail, usually {}', readable_share(failure_rate), readable_share(usual_failure_rate))
        end,
        case when mean_task_s_ratio not between 1 / change and change then
            format('tasks take {}, usually {}', readable_duration(mean_task_s), readable_duration(usual_mean_task_s))
        end,
        case when mean_concurrency_ratio not between 1 / change and change then
            format(
                '{} run at once, usually {}', readable_number(mean_concurrency), readable_number(usual_mean_concurrency)
            )
        end,
        case when bytes_per_task_ratio not between 1 / change and change then
            format('{} move per task, usually {}', readable_bytes(bytes_per_task), readable_bytes(usual_bytes_per_task))
        end
    ), ''), if(mean_task_s_ratio is null, 'too little is known to compare', 'no marked change'))) as summary  -- What changed, in words.
from ratios
