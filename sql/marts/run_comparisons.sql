-- A run beside the median of its `earlier_runs`, which did like work. One row per run that has any.
-- requires: earlier_runs
with figures as (
    select
        run_id, wall_s, makespan_s, mean_task_s, failure_rate, tasks_per_hour, mean_concurrency, tasks_at_once,
        bytes_per_task, completion,
        completion != 'failed' and run_id not in (select run_id from findings where severity != 'note') as is_good
    from run_totals
    inner join int_run_work using (run_id)
),

usual as (
    select
        earlier_runs.run_id,
        count(*) as earlier_runs,  -- Earlier runs of like work, from which the medians come.
        arg_min(earlier_run_id, recency) as previous_run_id,  -- The latest earlier run of like work.
        arg_min(earlier_run_id, (completion != 'finished', recency)) filter (is_good) as last_good_run_id,  -- The latest earlier run of like work with no finding above a note; one that was seen to finish goes first.
        median(wall_s) as usual_wall_s,  -- Median wall_s of the earlier runs.
        median(makespan_s) filter (completion = 'finished') as usual_makespan_s,  -- Median makespan_s of the earlier runs that finished their work.
        median(mean_task_s) as usual_mean_task_s,  -- Median mean_task_s of the earlier runs.
        median(failure_rate) as usual_failure_rate,  -- Median failure_rate of the earlier runs.
        median(tasks_per_hour) as usual_tasks_per_hour,  -- Median tasks_per_hour of the earlier runs.
        median(mean_concurrency) as usual_mean_concurrency,  -- Median mean_concurrency of the earlier runs.
        median(tasks_at_once) as usual_concurrency,  -- Median tasks_at_once of the earlier runs.
        median(bytes_per_task) as usual_bytes_per_task  -- Median bytes_per_task of the earlier runs.
    from earlier_runs
    inner join figures on figures.run_id = earlier_run_id
    group by earlier_runs.run_id
)

select
    usual.*,
    quotient(wall_s, usual_wall_s) as wall_s_ratio,  -- The run's wall_s / the median of its earlier runs.
    quotient(makespan_s, usual_makespan_s) as makespan_s_ratio,  -- The run's makespan_s / the median of its earlier runs.
    quotient(mean_task_s, usual_mean_task_s) as mean_task_s_ratio,  -- The run's mean_task_s / the median of its earlier runs.
    quotient(failure_rate, usual_failure_rate) as failure_rate_ratio,  -- The run's failure_rate / the median of its earlier runs.
    quotient(tasks_per_hour, usual_tasks_per_hour) as tasks_per_hour_ratio,  -- The run's tasks_per_hour / the median of its earlier runs.
    quotient(mean_concurrency, usual_mean_concurrency) as mean_concurrency_ratio,  -- The run's mean_concurrency / the median of its earlier runs.
    quotient(bytes_per_task, usual_bytes_per_task) as bytes_per_task_ratio,  -- The run's bytes_per_task / the median of its earlier runs.
    format('Against {} of like work: {}.', readable_count(earlier_runs, 'earlier run'), coalesce(nullif(concat_ws(
        '; ',
        case when abs(failure_rate - usual_failure_rate) >= comparison_limit('same') then
            format('{} of tasks fail, usually {}', readable_share(failure_rate), readable_share(usual_failure_rate))
        end,
        -- A run that is not over has not taken its time yet.
        case when completion = 'finished' and is_changed(makespan_s, usual_makespan_s) then
            format('the work took {}, usually {}', readable_duration(makespan_s), readable_duration(usual_makespan_s))
        end,
        case when completion = 'finished' and is_changed(wall_s, usual_wall_s) and not is_changed(makespan_s, usual_makespan_s) then
            format('the run took {}, usually {}', readable_duration(wall_s), readable_duration(usual_wall_s))
        end,
        case when is_changed(mean_task_s, usual_mean_task_s) then
            format('tasks take {}, usually {}', readable_duration(mean_task_s), readable_duration(usual_mean_task_s))
        end,
        case when is_changed(tasks_at_once, usual_concurrency) then
            format('{} run at once, usually {}', readable_number(tasks_at_once), readable_number(usual_concurrency))
        end,
        case when is_changed(bytes_per_task, usual_bytes_per_task) then
            format('{} move per task, usually {}', readable_bytes(bytes_per_task), readable_bytes(usual_bytes_per_task))
        end
    ), ''), if(mean_task_s_ratio is null, 'too little is known to compare', 'no marked change'))) as summary  -- What differs from the earlier runs, in words.
from usual
inner join figures using (run_id)
