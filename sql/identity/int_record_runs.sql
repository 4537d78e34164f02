-- The run that each key of records belongs to. A run takes the key of its catalog records, if it has any.
-- One row per key.
select unnest(run_keys) as run_key, manager_key, coalesce(status_key, manager_key) as run_id
from int_managers
left join (from int_start_matches union all by name from int_counter_matches) on manager_key = log_key
