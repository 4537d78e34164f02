-- The run keys of transactions logs. Lines with no START above them, as `tail` or a rotation leaves, go with the
-- latest start of their process: if its log covers their beginning, or lies in their folder and has not ended.
-- One row per run key.
with keys as (
    select
        run_key,
        min(pid) as pid,
        bool_or(has_start) as has_start,
        bool_or(has_end) as has_end,
        min(first_at) as first_at,
        max(last_at) as last_at,
        max(lines_skipped) as lines_skipped,
        list_distinct(list(location)) as locations,
        list_distinct(list(parse_dirpath(location))) as folders
    from int_transactions_copies
    group by run_key
),

continuations as (
    select later.run_key, arg_max(earlier.run_key, (earlier.first_at, earlier.run_key)) as log_key
    from keys as later
    inner join keys as earlier on later.pid = earlier.pid and later.first_at > earlier.first_at
    where earlier.has_start
        and not later.has_start
        and (
            later.first_at <= earlier.last_at or (not earlier.has_end and list_has_any(later.folders, earlier.folders))
        )
    group by later.run_key
)

select keys.*, coalesce(log_key, run_key) as log_key
from keys
left join continuations using (run_key)
