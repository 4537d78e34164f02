-- The connection that a line means by a worker's id or address, at each time. One row per connection and name.
-- materialized: view
select
    run_id,
    name,
    worker_number,
    -- A worker's cache lines may come before the line that names it.
    case when row_number() over by_name = 1 then '-infinity' else connected_at end as from_at,
    coalesce(lead(connected_at) over by_name, 'infinity') as until_at
from (select run_id, worker_number, connected_at, unnest([worker, address]) as name from int_connections)
semi join changed_runs using (run_id)
window by_name as (partition by run_id, name order by worker_number)
