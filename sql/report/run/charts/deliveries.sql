-- The 800 longest transfers, and the 500 libraries that stayed longest. Cache lines, which repeat inputs, are left out.
-- requires: attempts
-- follows from: attempts, transfers
with moved as (
    select
        run_id, started_at as step_at, ended_at as step_end_at, worker_number, 'transfer' as state,
        coalesce(source, file) as file, round(bytes) as bytes
    from transfers
    where kind != 'cache' and bytes > 0 and started_at < ended_at and worker_number is not null
    qualify row_number() over (partition by run_id order by duration_s desc, ended_at, worker_number, file) <= 800
)

from moved
union all by name
select
    run_id,
    dispatched_at as step_at,
    dispatched_at + to_microseconds(round(1e6 * held_s)::bigint) as step_end_at,
    worker_number,
    'library' as state,
    outcome
from attempts
where is_library and worker_number is not null
qualify row_number() over (partition by run_id order by held_s desc, task_id, attempt) <= 500
