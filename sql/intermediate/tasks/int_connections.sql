-- Each stay of a worker. An id may join again before it has left, and two workers may even share one. So a leaving
-- belongs to the stay with its address, or where it gives none, the id's first leaving to its first stay, and so on.
-- A worker that was there when the log opened has no time of joining. One row per connection.
-- incremental: run_id
-- requires: int_transactions_copies
with events as (
    from changed_worker_events
),

shares as (
    from int_log_shares
),

lines as (
    select *, position = min(position) over (partition by run_id, worker) as is_first
    from once_each(events, shares)
    where worker != '(null)'
),

comings_and_goings as (
    select
        *,
        event = 'DISCONNECTION' as is_leaving,
        row_number() over (partition by run_id, worker, is_leaving order by position) as nth_of_id,
        row_number() over (partition by run_id, worker, is_leaving, address order by position) as nth_of_address
    from lines
    where event = 'CONNECTION' or event = case when is_first then 'RESOURCES' else 'DISCONNECTION' end
),

sizes as (
    select run_id, worker, max(cores) as cores, max(memory_mb) as memory_mb, max(disk_mb) as disk_mb
    from lines
    group by run_id, worker
),

stays as (
    select
        came.run_id,
        came.worker,
        came.position,
        coalesce(came.address, went.address) as address,
        case when came.event = 'CONNECTION' then came.logged_at end as connected_at,
        not_before(went.logged_at, came.logged_at) as left_at,
        went.reason,
        sizes.cores,
        sizes.memory_mb,
        sizes.disk_mb
    from (from comings_and_goings where not is_leaving) as came
    inner join sizes using (run_id, worker)
    left join (from comings_and_goings where is_leaving) as went
        on came.run_id = went.run_id
        and came.worker = went.worker
        and case
            when came.address is null or went.address is null then came.nth_of_id = went.nth_of_id
            else came.address = went.address and came.nth_of_address = went.nth_of_address
        end
),

placed as (
    select
        *,
        nullif(trim(regexp_replace(address, ':\d+$', ''), '[]'), '') as host,
        min(position) over (partition by run_id, host) as host_position
    from stays
)

select
    run_id,
    row_number() over (partition by run_id order by position) as worker_number,
    worker,
    host,
    case
        when host is not null
            then 'host-' || dense_rank() over (partition by run_id order by host is null, host_position)
    end as host_label,
    address,
    connected_at,
    left_at,
    reason,
    cores,
    memory_mb,
    disk_mb
from placed
