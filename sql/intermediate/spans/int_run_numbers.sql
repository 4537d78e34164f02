-- A number for each run that is being built, which sorts faster than its id. One row per such run.
-- materialized: once
select *, row_number() over (order by run_id)::int as run_number
from int_run_bounds
semi join changed_runs using (run_id)
