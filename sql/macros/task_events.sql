-- The rows of a stored table of transactions, each once however many copies of the log there are, with their order.
create macro once_each(events, shares) as table
select events.*, line_offset + line as position
from query_table(events) as events
inner join query_table(shares) as shares
    on events.run_key = shares.run_key
    and events.path = shares.path
    and events.member is not distinct from shares.member
where line between first_line and last_line and logged_at > after_at;

-- Turns changes of gauges (run_id, changed_at, a column per gauge) into changes of their means over even steps of the
-- run. A task that starts with a quarter of a step left raises that step's mean by 0.25, and the next by 0.75 more.
create macro changes_by_step(changes, logs) as table
with placed as (
    select
        changes.*,
        epoch_us(changed_at) as at_us,
        first_us + greatest(at_us - first_us - 1, 0) // step_us * step_us as begin_us,
        least(begin_us + step_us, last_us) as end_us,
        coalesce(quotient(end_us - at_us, end_us - begin_us), 0) as share_left
    from query_table(changes) as changes
    inner join query_table(logs) using (run_id)
    where changed_at is not null
)

select
    run_id,
    make_timestamp(unnest([begin_us, end_us])) as observed_at,
    unnest([
        sum(share_left * columns(* exclude (run_id, changed_at, at_us, begin_us, end_us, share_left))),
        sum((1 - share_left) * columns(* exclude (run_id, changed_at, at_us, begin_us, end_us, share_left)))
    ]) as '\0'
from placed
group by run_id, begin_us, end_us;
