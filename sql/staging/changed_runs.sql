-- The runs that a build must redo; outside a build, all of them.
-- A model that reads this keeps its rows by `run_id`, and only the rows of these runs are replaced.
-- materialized: view
select distinct run_id from int_run_keys
