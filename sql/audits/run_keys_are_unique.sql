-- A run key belongs to one run, or `snapshots` would repeat its records.
select run_key from int_run_keys group by run_key having count(*) > 1
