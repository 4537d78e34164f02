-- The 800 longest transfers, with what workers fetched or unpacked themselves, but not temporary files. And 400
-- libraries, first those that failed: each is staging until it starts, and leaves a mark where it failed.
-- Merging would hide tasks that fail at once, so there 400 failed attempts, picked evenly, leave such a mark too.
-- requires: attempts
-- follows from: attempts, transfers
with libraries as (
    select *, dispatched_at + to_microseconds(round(1e6 * held_s)::bigint) as until_at
    from attempts
    where is_library and worker_number is not null
    qualify row_number() over (partition by run_id order by outcome != 'failed', held_s desc, task_id, attempt) <= 400
),

stages as (
    select
        run_id,
        unnest([dispatched_at, started_at, case when outcome = 'failed' then until_at end]) as step_at,
        unnest([coalesce(started_at, until_at), until_at, until_at]) as step_end_at,
        worker_number,
        unnest(['staging', 'library', 'failed']) as state
    from libraries
)

from stages where step_at is not null
union all by name
select run_id, ended_at as step_at, ended_at as step_end_at, worker_number, 'failed' as state, task_id
from attempts
semi join (from int_drawings where is_merged) using (run_id)
where counted_as = 'failed' and not is_library and worker_number is not null
qualify row_number() over (partition by run_id order by hash(task_id, attempt)) <= 400
union all by name
select
    run_id, started_at as step_at, ended_at as step_end_at, worker_number, 'transfer' as state,
    coalesce(source, file) as file, round(bytes) as bytes
from transfers
anti join (select distinct run_id, worker_number, file, 'cache' as kind from transfers where kind != 'cache')
    using (run_id, worker_number, file, kind)
where transfers.file not like 'temp-%' and transfers.bytes > 0 and started_at < ended_at and worker_number is not null
qualify row_number() over (partition by run_id order by duration_s desc, ended_at, worker_number, transfers.file) <= 800
