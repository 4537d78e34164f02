-- The run that each run key belongs to. One row per run key.
-- The runner redoes a run whenever one of its rows here differs from the previous build's.
with limits as (
    select 120_000_000 as unheard_us
),

record_keys as (
    from int_keys inner join int_record_runs using (run_key)
),

wrong_clocks as (
    select run_id, max(clock_ahead_us) as ahead_us, max(epoch_us(last_at)) as last_heard_us
    from record_keys
    where is_in_catalog
    group by run_id
    having ahead_us != 0
),

keys as (
    select
        run_key,
        run_id,
        first_at,
        records,
        formats,
        is_log,
        (is_of_category and manager_key != run_key)
            -- The error of a clock is known only roughly, so a log that adds no work to the catalog's is left out.
            or coalesce(is_log and epoch_us(last_at) - ahead_us <= last_heard_us + unheard_us, false) as is_redundant
    from record_keys
    left join wrong_clocks using (run_id)
    cross join limits
    union all by name
    select run_key, run_id, first_at, 0 as records, [format] as formats, true as is_log, false as is_redundant
    from int_task_keys
)

select keys.* exclude (is_log), if(is_log, coalesce(ahead_us, 0), 0) as clock_ahead_us, log_project, log_owner
from keys
left join wrong_clocks using (run_id)
left join int_log_names using (run_id)
