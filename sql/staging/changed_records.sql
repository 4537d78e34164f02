-- All records of `changed_runs`, copies included.
-- materialized: view
select int_run_keys.run_id, stored_records.*
from stored_records
inner join int_run_keys using (run_key)
