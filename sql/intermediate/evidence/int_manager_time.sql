-- How the manager spent its time once work had begun, beside what the pool could run and did run meanwhile.
-- Times are whole microseconds. One row per run, level of the manager's load, and whether tasks waited.
-- incremental: run_id
with spans as (
    select
        int_spans.*,
        int_spans.time_polling + busy_us + int_spans.time_application as timed_us
    from int_spans
    semi join changed_runs using (run_id)
    inner join int_run_phases as phases using (run_id)
    inner join (select run_id, tasks_unfinished from run_totals) using (run_id)
    where
        kind = 'seen' and timed_us > 0
        and is_mostly_after(begins_at, ends_at, phases.first_dispatch_at)
        and (tasks_unfinished > 0 or begins_at < phases.last_result_at)
        and not is_startup_credit(int_spans.time_application, span_s, done_so_far)
),

sums as (
    select
        run_id,
        case
            when busy_us >= threshold('manager_saturated.critical') * timed_us then 'saturated'
            when busy_us >= threshold('manager_saturated.note') * timed_us then 'busy'
            else 'free'
        end as load,
        coalesce(backlog_s > span_s / 2 and backlog_workers_connected > 0, false) as has_backlog,
        min(begins_at) as begins_at,
        max(ends_at) as ends_at,
        sum(timed_us) as timed_us,
        sum(busy_us) as busy_us,
        sum(time_polling) as polling_us,
        sum(time_application) as application_us,
        sum(tasks_done) as results,
        sum(execute_us) as execute_us,
        sum(millionths(span_s)) as span_us,
        sum(millionths(columns(['tasks_running', 'tasks_on_workers', 'cores_total', 'cores_inuse']))) as "\0_us"
    from spans
    group by all
)

select
    run_id, load, has_backlog, begins_at, ends_at, span_us, timed_us, busy_us, polling_us, application_us, results,
    -- A task that has finished counts as running until the manager notices, so execute time is the better measure.
    -- But it is credited only when a task ends, which takes a stretch of many tasks to even out.
    if(span_us / 1e6 >= threshold('stalled.task_times') * mean_task_s, execute_us, tasks_running_us) as running_us,
    round(cores_total_us * quotient(sum(tasks_on_workers_us) over whole_run, sum(cores_inuse_us) over whole_run))
        as offered_us
from sums
inner join (select run_id, mean_task_s from run_totals) using (run_id)
window whole_run as (partition by run_id)
