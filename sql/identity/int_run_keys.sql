-- The run that each run key belongs to. A run takes the key of its catalog records, if it has any.
-- One row per run key. The runner redoes a run whenever one of its rows here differs from the previous build's.
select
    run_key,
    coalesce(matches.status_key, int_keys.status_key) as run_id,
    log_project,
    log_owner,
    first_at,
    records,
    formats,
    parts
from int_keys
left join (from int_start_matches union all from int_counter_matches) as matches on run_key = log_key
left join int_log_names using (run_key)
