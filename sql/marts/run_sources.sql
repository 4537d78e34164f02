-- The files that tell of each run, copies included. One row per run and file.
-- incremental: run_id
with contents as (
    select run_id, path, member, format, 1 as records, 0 as lines, observed_at as first_at, observed_at as last_at
    from changed_records
    union all by name
    select run_id, path, member, format, 0 as records, lines, first_at, last_at
    from changed_task_logs
)

select
    run_id,  -- The run.
    path,  -- The raw file.
    member,  -- Name inside a tar or zip archive; NULL for a plain file.
    format,  -- Format of the raw file, recognised by its content.
    sum(contents.records)::bigint
        as snapshots,  -- Records of the run in the raw file, whether or not another file has them too.
    sum(lines)::bigint as events,  -- Lines about the run in the raw file, if it is a transactions log or a task graph.
    min(contents.first_at) as first_seen_at,  -- Time of the run's first record or line in the raw file.
    max(last_at) as last_seen_at  -- Time of the run's last record or line in the raw file.
from contents
group by run_id, path, member, format
