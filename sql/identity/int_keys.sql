-- Each identity that the readers gave: a catalog run, a manager asked directly, or a run in a performance log.
-- One row per run key. A manager asked directly joins the catalog run with its port and start, if there is just one.
with keys as (
    select
        run_key,
        bool_or(is_log) as is_log,
        bool_or(is_in_catalog) as is_in_catalog,
        min(port) as port,
        min(started_at) as started_at,
        min(time_when_started) as time_when_started,
        min(first_at) as first_at,
        max(last_at) as last_at,
        sum(records)::bigint as records,
        list_sort(list_distinct(list(format))) as formats,
        list_sort(list_distinct(list(part))) as parts
    from int_part_keys
    group by run_key
),

direct_matches as (
    select direct.run_key, min(listed.run_key) as listed_key
    from keys as direct
    inner join keys as listed
        on direct.port = listed.port
        and date_trunc('second', direct.started_at) = date_trunc('second', listed.started_at)
        -- Lean records give the start in whole seconds only.
        and coalesce(direct.time_when_started = listed.time_when_started, true)
    where not direct.is_log and not direct.is_in_catalog and listed.is_in_catalog
    group by direct.run_key
    having count(*) = 1
)

select keys.*, coalesce(direct_matches.listed_key, run_key) as status_key
from keys
left join direct_matches using (run_key)
