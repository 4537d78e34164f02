-- Lanes in which a worker's attempts can be drawn without overlap, as few as it held at once.
-- One row per attempt, libraries aside, of each run that is drawn attempt by attempt.
-- incremental: run_id
-- requires: int_drawings
with recursive drawn as (
    select
        run_id, worker_number, task_id, attempt,
        epoch_us(dispatched_at) - round(1e6 * coalesce(send_s, 0))::bigint as begins_us,
        epoch_us(dispatched_at) + greatest(round(1e6 * held_s), 1)::bigint as ends_us,
        row_number() over (order by run_id, task_id, attempt) as id
    from attempts
    semi join (from int_drawings semi join changed_runs using (run_id) where not is_merged) using (run_id)
    where not is_library
),

events as (
    select run_id, worker_number, id, unnest([begins_us, ends_us]) as at_us, unnest([1, -1]) as change from drawn
),

counted as (
    select *, sum(change) over so_far as held, count(*) over so_far as turn
    from events
    window so_far as (partition by run_id, worker_number order by at_us, change, id)
),

-- A start that sets a new record opens a lane. The nth of the other starts takes over the lane of the nth end.
turns as (
    select
        *,
        coalesce(max(held) over earlier, 0) as lanes_before,
        change = 1 and held > lanes_before as opens_lane,
        if(change = 1, (turn + held) // 2 - lanes_before, (turn - held) // 2) as nth
    from counted
    window earlier as (partition by run_id, worker_number order by turn rows between unbounded preceding and 1 preceding)
),

-- Each round doubles how far back an attempt looks along its lane, until all see the one that opened it.
chains (id, back, lane) as (
    select starts.id, coalesce(ends.id, starts.id), if(starts.opens_lane, starts.held, null)
    from turns as starts
    left join (from turns where change = -1) as ends
        on (starts.run_id, starts.worker_number, if(starts.opens_lane, 0, starts.nth))
            = (ends.run_id, ends.worker_number, ends.nth)
    where starts.change = 1
    union all
    select chains.id, before.back, before.lane
    from chains
    inner join chains as before on chains.back = before.id
    where exists (from chains where lane is null)
)

select run_id, task_id, attempt, lane::integer as lane
from drawn
inner join (select id, max(lane) as lane from chains group by id) using (id)
