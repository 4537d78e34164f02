-- The files that tell of each run, copies included. One row per run and file.
-- materialized: view
select
    run_id,  -- The run.
    path,
    member,
    format,
    count(*) as snapshots,  -- Records of the run in that file, whether or not another file has them too.
    min(observed_at) as first_seen_at,  -- Time of the first of them.
    max(observed_at) as last_seen_at  -- Time of the last.
from stored_records
inner join int_run_keys using (run_key)
group by run_id, path, member, format
