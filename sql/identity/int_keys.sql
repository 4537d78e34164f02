-- Each identity that the readers gave to records: a catalog run, a manager asked directly, or a run in a performance
-- log. One row per run key.
select
    run_key,
    bool_or(is_log) as is_log,
    bool_or(is_in_catalog) as is_in_catalog,
    -- The statistics of one category have the manager's own columns, but only zeros in them.
    coalesce(bool_or(is_log) and max(time_when_started) = 0 and max(time_polling) = 0, false) as is_of_category,
    min(name) as name,
    min(port) as port,
    min(project) as project,
    min(owner) as owner,
    min(started_at) as started_at,
    min(nullif(time_when_started, 0)) as time_when_started,
    -- The readers put a catalog run's start on the catalog's clock, and keep the start that it claims.
    case when bool_or(is_in_catalog) then
        clock_error_us(min(nullif(time_when_started, 0)) - epoch_us(min(started_at)))
    end as clock_ahead_us,
    min(first_at) as first_at,
    max(last_at) as last_at,
    sum(records)::bigint as records,
    list_sort(list_distinct(list(format))) as formats,
    list_distinct(list(parse_dirpath(location_of(log_path, log_member))) filter (is_log)) as folders
from int_part_keys
group by run_key
