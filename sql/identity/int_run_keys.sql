-- The run that each run key belongs to. One row per run key.
-- The runner redoes a run whenever one of its rows here differs from the previous build's.
with limits as (
    select 300_000_000 as wrong_clock_us, 120_000_000 as unheard_us
),

record_keys as (
    select
        *,
        -- The readers put a catalog run's start on the catalog's clock, and keep the start that it claims.
        max(time_when_started - epoch_us(started_at)) filter (is_in_catalog) over (partition by run_id) as ahead_us,
        max(epoch_us(last_at)) filter (is_in_catalog) over (partition by run_id) as last_heard_us
    from int_keys
    inner join int_record_runs using (run_key)
),

keys as (
    select
        run_key,
        run_id,
        first_at,
        records,
        formats,
        (is_of_category and manager_key != run_key)
            -- A log on a wrong clock would repeat, at another time, work that the catalog saw to its end.
            or coalesce(
                is_log and abs(ahead_us) > wrong_clock_us
                    and epoch_us(last_at) - ahead_us <= last_heard_us + unheard_us,
                false
            ) as is_redundant
    from record_keys
    cross join limits
    union all by name
    select run_key, run_id, first_at, 0 as records, [format] as formats, false as is_redundant
    from int_task_keys
)

select keys.*, log_project, log_owner
from keys
left join int_log_names using (run_id)
