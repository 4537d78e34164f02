-- Which part of a run each copy of its transactions log supplies: the earliest and longest copy all that it has, and
-- every other one only what comes after that. One row per copy that supplies anything.
-- incremental: run_id
-- requires: int_transactions_copies
select
    run_id,
    run_key,
    path,
    member,
    first_line,
    last_line,
    last_at - to_microseconds(clock_ahead_us) as until_at,
    coalesce(max(until_at) over (by_start rows between unbounded preceding and 1 preceding), '-infinity') as after_at,
    -- Added to a line's number, this orders the lines of all copies. No file has 2^40 lines.
    row_number() over by_start << 40 as line_offset
from int_transactions_copies
inner join int_run_keys using (run_key)
semi join changed_runs using (run_id)
window by_start as (
    partition by run_id order by int_transactions_copies.first_at, last_at desc, lines desc, path, member, first_line
)
qualify until_at > after_at
