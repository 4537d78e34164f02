-- What each transactions log holds of each run. One row per run key and copy.
select
    run_key,
    path,
    member,
    first_line,
    max(last_line) as last_line,
    location_of(path, member) as location,
    min(pid) as pid,
    bool_or(is_taskvine) as is_taskvine,
    bool_or(has_start) as has_start,
    bool_or(has_end) as has_end,
    min(first_at) as first_at,
    max(last_at) as last_at,
    sum(lines)::bigint as lines,
    sum(lines_skipped)::bigint as lines_skipped
from stored_task_logs
where format = 'transactions_log'
group by run_key, path, member, first_line
