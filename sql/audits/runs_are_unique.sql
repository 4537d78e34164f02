-- A run has exactly one row in `runs`, and nothing else has any.
select run_id, count(runs.run_id) as rows_in_runs, bool_or(known.run_id is not null) as has_records
from runs
full join (select distinct run_id from int_run_keys) as known using (run_id)
group by run_id
having rows_in_runs != 1 or not has_records
