-- Every distinct update of a manager, whichever files hold it. A run that has a performance log has the log's rows
-- as well as the catalog's records. One row per update.
-- materialized: view
select
    int_run_keys.run_id,  -- The run, named by a hash of its identity.
    stored_records.observed_at,
    stored_records.* exclude (observed_at, run_key, part, record_id),
    stored_records.workers_fast_aborted as workers_slow,  -- TaskVine's name for workers_fast_aborted.
    stored_records.time_workers_execute is not null as is_full,  -- False for a lean record, which lacks most fields.
    int_run_keys.clock_ahead_us  -- For a log's row, by how many µs its times are ahead of the catalog's, if the manager's clock is wrong; else 0. All other tables allow for it.
from stored_records
inner join int_run_keys using (run_key)
anti join int_copies using (record_id)
