-- The few attempts that ran far longer than their category's others, and went on after most of the pool had emptied.
-- Those that a slow host or a cold start explains are left out. One row per attempt.
-- incremental: run_id
-- requires: attempts
with long as (
    select
        attempts.run_id, task_id, attempt, attempts.category, host_label, outcome, attempts.run_s,
        usual.p75_run_s as usual_s,
        attempts.run_s - usual_s as delay_s,
        coalesce(attempts.started_at, dispatched_at) as began_at,
        began_at + to_seconds(attempts.run_s) as until_at,
        began_at + to_seconds(0.9 * attempts.run_s) as late_at,
        totals.tasks
    from attempts
    semi join changed_runs using (run_id)
    anti join int_cold_starts using (run_id, task_id, attempt)
    anti join int_slow_host_attempts using (run_id, task_id, attempt)
    inner join int_task_totals as totals using (run_id)
    left join (select run_id, max(delay_s) as longest_wait_s from int_staging_waits group by run_id) using (run_id)
    inner join task_categories as usual
        on attempts.run_id = usual.run_id and attempts.category is not distinct from usual.category
    where
        not is_library and outcome in ('succeeded', 'failed', 'unfinished')
        -- An unfinished attempt may not even have started, if others waited as long for their inputs.
        and (outcome != 'unfinished' or attempts.run_s > 2 * coalesce(longest_wait_s, 0))
        and attempts.run_s >= threshold('stragglers.times') * usual_s
        and delay_s >= threshold('cost.note') * seconds_between(first_dispatch_at, last_seen_at)
),

pool as (
    select run_id, observed_at, tasks_running / max(tasks_running) over (partition by run_id) as fullness
    from int_task_readings
    semi join long using (run_id)
)

select long.* exclude (late_at, tasks)
from long
asof inner join pool on long.run_id = pool.run_id and late_at >= observed_at
where fullness <= threshold('allocation.low')
qualify count(*) over (partition by long.run_id) <= greatest(3, threshold('stragglers.max_share') * tasks)
