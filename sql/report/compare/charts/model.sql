-- The model's prediction for other pools, where it can tell the run's own time.
-- requires: int_later_runs
-- follows from: run_scaling
select run_id, list(concurrency order by concurrency) as sizes, list(round(predicted_s, 3) order by concurrency) as predicted_s
from what_if
where is_reliable and predicted_s > 0
group by run_id
