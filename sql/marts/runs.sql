-- Everything known about a run as a whole: its label, and the columns of `run_totals` and of `run_verdicts`.
-- One row per run.
-- materialized: view
select *
from run_totals
left join run_verdicts using (run_id)
left join run_labels using (run_id)
