-- Where the pool's core time went, and how the run's workers are drawn.
-- requires: int_task_totals
select
    run_id, run_core_time.* exclude (run_id),
    totals.attempts, totals.workers, totals.hosts, totals.libraries, is_merged, workers_per_row, step_s,
    epoch_ms(first_dispatch_at) as first_dispatch_ms, categories
from int_task_totals as totals
left join run_core_time using (run_id)
left join int_drawings using (run_id)
left join (select run_id, count(*) as categories from task_categories group by run_id) using (run_id)
