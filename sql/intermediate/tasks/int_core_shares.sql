-- How each worker's cores were shared out between two changes. Task groups and function calls claim more than there
-- is, so running attempts are served first, then results that await retrieval, then staging. One row per stretch.
-- materialized: view
with claimed as (
    select
        run_id,
        changed_at,
        lead(changed_at) over by_time as until_at,
        coalesce(sum(offered) over by_time, 0) as offered,
        coalesce(sum(case when counted_as = 'useful' then running end) over by_time, 0) as useful,
        coalesce(sum(case when counted_as = 'failed' then running end) over by_time, 0) as failed,
        coalesce(sum(case when counted_as = 'lost' then running end) over by_time, 0) as lost,
        coalesce(sum(case when counted_as = 'unfinished' then running end) over by_time, 0) as unfinished,
        coalesce(sum(retrieval) over by_time, 0) as retrieval,
        coalesce(sum(staging) over by_time, 0) as staging,
        coalesce(sum(allocation) over by_time, 0) as allocation,
        coalesce(sum(tasks) over by_time, 0) as tasks
    from int_core_claims
    where changed_at is not null
    window by_time as (partition by run_id, worker_number order by changed_at rows unbounded preceding)
),

capped as (
    select
        *,
        least(useful + failed + lost + unfinished, offered) as cores_running,
        coalesce(quotient(cores_running, useful + failed + lost + unfinished), 0) as served
    from claimed
    where offered > 0 and until_at is distinct from changed_at
)

select
    run_id,
    changed_at,
    until_at,
    useful * served as cores_useful,
    failed * served as cores_failed,
    lost * served as cores_lost,
    unfinished * served as cores_unfinished,
    least(retrieval, offered - cores_running) as cores_retrieval,
    least(staging, offered - cores_running - cores_retrieval) as cores_staging,
    offered - cores_running - cores_retrieval - cores_staging as cores_idle,
    least(greatest(allocation, offered - cores_idle), offered) as cores_inuse,
    (tasks > 0)::int::double as workers_busy
from capped
