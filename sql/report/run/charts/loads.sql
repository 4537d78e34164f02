-- What groups of workers held, step by step, in a run with too many attempts to draw each. Shares are of the most
-- cores that the group had at once.
-- requires: int_drawings where is_merged
-- follows from: attempts, workers
with merged as (
    select *, epoch(first_at) as first_s from int_drawings where is_merged
),

stages as (
    select
        run_id,
        worker_number,
        cores_held as cores,
        epoch(dispatched_at) as dispatched_s,
        dispatched_s + coalesce(staging_s, 0) as started_s,
        dispatched_s + held_s - coalesce(retrieval_s, 0) as finished_s,
        unnest(['staging', drawn_outcome(outcome, counted_as), 'retrieval']) as state,
        unnest([dispatched_s - coalesce(send_s, 0), started_s, finished_s]) as begins_s,
        unnest([started_s, finished_s, dispatched_s + held_s]) as ends_s
    from attempts
    semi join merged using (run_id)
    where not is_library
    union all by name
    select
        run_id, worker_number, cores, 'connected' as state,
        epoch(connected_at) as begins_s, begins_s + connected_s as ends_s
    from workers
    semi join merged using (run_id)
),

edges as (
    select
        run_id,
        (worker_number - 1) // workers_per_row as row,
        state,
        unnest([greatest(begins_s - first_s, 0) / step_s, greatest(ends_s - first_s, 0) / step_s]) as place,
        unnest([coalesce(cores, 1), -coalesce(cores, 1)]) as change
    from stages
    inner join merged using (run_id)
    where ends_s > begins_s
),

-- An edge counts in full for all later steps, and in its own for the part that is left.
changes as (
    select
        run_id, row, state, floor(place)::integer as step,
        sum(change) as change, sum(change * (place - floor(place))) as not_yet
    from edges
    group by all
),

levels as (
    select
        run_id, row, state, step,
        sum(change) over (partition by run_id, row, state order by step) - coalesce(not_yet, 0) as cores
    from (select distinct run_id, row, state from changes)
    cross join range(150) as steps (step)
    left join changes using (run_id, row, state, step)
),

cells as (
    pivot levels
    on state in ('succeeded', 'failed', 'lost', 'cancelled', 'unfinished', 'retrieval', 'staging', 'connected')
    using coalesce(sum(cores), 0)
),

-- Task groups hand a worker far more tasks than it has cores, so what only waits gets the room that is left.
capped as (
    select
        * replace (least(retrieval, room) as retrieval, least(staging, room - least(retrieval, room)) as staging),
        max(greatest(connected, running)) over (partition by run_id, row) as most
    from (
        select
            *,
            succeeded + failed + lost + cancelled + unfinished as running,
            greatest(connected - running, 0) as room
        from cells
    )
)

select
    run_id,
    first_at + to_microseconds(round(1e6 * step_s * step)::bigint) as step_at,
    first_at + to_microseconds(round(1e6 * step_s * (step + 1))::bigint) as step_end_at,
    row * workers_per_row + 1 as first_worker,
    least((row + 1) * workers_per_row, workers) as last_worker,
    round(columns('^(succeeded|failed|lost|cancelled|unfinished|retrieval|staging)$') / most, 3) as "\1_share",
    round((room - retrieval - staging) / most, 3) as idle_share
from capped
inner join merged using (run_id)
where running + room > most / 1000
