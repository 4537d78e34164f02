-- Predicted time for a run's finished tasks, had this many run at once.
select run_id, concurrency, predicted_s, is_own, null::double as measured_s
from what_if
where predicted_s > 0
