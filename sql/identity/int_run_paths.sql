-- Where a run's main log lies, or for TaskVine the folder of all its logs. One row per run that has a log.
-- materialized: view
select run_id, regexp_replace(arg_min(location, (is_secondary, location)), '/vine-logs/[^/]+$', '') as path
from int_log_locations
group by run_id
