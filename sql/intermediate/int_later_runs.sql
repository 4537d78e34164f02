-- Every run but one. What sets runs side by side requires it, and so is spared where there is a single run.
-- materialized: view
select run_id from run_totals offset 1
