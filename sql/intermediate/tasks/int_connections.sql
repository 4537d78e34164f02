-- Each stay of a worker. An id may join again, even before the manager has missed it, so its first leaving ends its
-- first stay, and so on. A worker that was there when the log opened has no time of joining. One row per connection.
-- incremental: run_id
-- requires: int_transactions_copies
with events as (
    from changed_worker_events
),

shares as (
    from int_log_shares
),

marked as (
    select
        *,
        row_number() over by_worker = 1 as is_first,
        event = 'CONNECTION' or (is_first and event = 'RESOURCES') as opens,
        event = 'DISCONNECTION' and not is_first as closes
    from once_each(events, shares)
    where worker != '(null)'
    window by_worker as (partition by run_id, worker order by position)
),

numbered as (
    select
        *,
        case when closes then sum(closes::int) over by_worker else sum(opens::int) over by_worker end as stay
    from marked
    window by_worker as (partition by run_id, worker order by position)
),

stays as (
    select
        run_id,
        worker,
        min(position) as position,
        arg_min(address, position) as address,
        min(logged_at) filter (event = 'CONNECTION') as connected_at,
        min(logged_at) filter (closes) as left_at,
        min(reason) as reason,
        max(cores) as cores,
        max(memory_mb) as memory_mb,
        max(disk_mb) as disk_mb
    from numbered
    group by run_id, worker, stay
    having bool_or(opens)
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
