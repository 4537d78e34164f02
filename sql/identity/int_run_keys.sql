-- The run that each run key belongs to. One row per run key.
-- The runner redoes a run whenever one of its rows here differs from the previous build's.
with keys as (
    select run_key, run_id, first_at, records, formats, is_of_category and manager_key != run_key as is_redundant
    from int_keys
    inner join int_record_runs using (run_key)
    union all by name
    select run_key, run_id, first_at, 0 as records, [format] as formats, false as is_redundant
    from int_task_keys
)

select keys.*, log_project, log_owner
from keys
left join int_log_names using (run_id)
