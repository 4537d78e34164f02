-- The run that each key of a transactions log or a task graph belongs to. A log that matches no other source is a run
-- of its own. A graph goes with the log in its folder, if that holds just one run. One row per key.
-- requires: int_transactions_keys
with logs as (
    select run_key, coalesce(run_id, log_key) as run_id, first_at, folders
    from int_transactions_keys
    left join int_transactions_matches using (log_key)
)

select run_key, run_id, first_at, 'transactions_log' as format
from logs
union all by name
select graphs.run_key, min(run_id) as run_id, min(logs.first_at) as first_at, format
from stored_task_logs as graphs
inner join (select run_id, first_at, unnest(folders) as folder from logs) as logs
    on parse_dirpath(location_of(path, member)) = folder
where format = 'task_graph'
group by graphs.run_key, format
having count(distinct run_id) = 1
