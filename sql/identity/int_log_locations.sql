-- Where each run's logs lie. One row per run and copy of a performance or transactions log.
select run_id, location_of(log_path, log_member) as location, manager_key != run_key as is_secondary
from int_part_keys
inner join int_record_runs using (run_key)
where is_log
union by name
select run_id, location, true as is_secondary
from int_transactions_copies
inner join int_task_keys using (run_key)
