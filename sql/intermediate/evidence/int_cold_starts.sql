-- Each worker's first tasks, in categories where nearly all of those ran far longer than nearly all later ones.
-- One row per attempt.
-- incremental: run_id
-- requires: attempts
with successes as not materialized (
    select run_id, task_id, attempt, category, worker_number, run_s, is_first_on_worker as is_first
    from attempts
    semi join changed_runs using (run_id)
    where outcome = 'succeeded' and not is_library
),

cold as (
    select run_id, category, median(run_s) filter (not is_first) as usual_s
    from successes
    group by run_id, category
    having
        count(distinct worker_number) filter (is_first) >= 2
        and count(*) filter (not is_first) >= count(*) filter (is_first)
        and quantile_cont(run_s, 0.25) filter (is_first)
        >= threshold('slow_staging.first_times') * quantile_cont(run_s, 0.9) filter (not is_first)
)

select successes.run_id, task_id, attempt, run_s, usual_s, run_s - usual_s as delay_s
from successes
inner join cold on successes.run_id = cold.run_id and successes.category is not distinct from cold.category
where is_first and run_s - usual_s >= threshold('slow_staging.min_wait_s')
