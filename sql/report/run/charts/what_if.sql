-- Predicted time for a run's tasks, had there been room for this many at once, and the time that it really took.
-- requires: run_scaling where is_reliable
-- follows from: run_scaling
select run_id, concurrency, round(predicted_s, 3) as predicted_s, is_own, if(is_own, measured_s, null) as measured_s
from what_if
inner join (select run_id, measured_s from run_scaling where is_reliable) using (run_id)
where predicted_s > 0
