-- The runs that a transactions log could be, by when they started. In TaskVine's own layout, the performance log
-- beside it settles the matter. One row per log and candidate.
-- requires: int_transactions_keys
with limits as (
    select
        -- A manager opens its logs within milliseconds.
        15_000 as at_once_us,
        -- Makeflow takes up to a second, and lean records give a start in whole seconds.
        2_000_000 as soon_us,
        -- An application may open either log when it likes. Only a performance log is exact enough to confirm that.
        600_000_000 as late_us,
        16 as max_candidates
),

runs as (
    select
        run_id,
        coalesce(min(time_when_started), epoch_us(min(started_at))) as started_us,
        case when bool_or(is_log) then any_value(late_us) else any_value(soon_us) end as allowed_us,
        flatten(list(folders)) as folders
    from int_record_runs
    inner join int_keys using (run_key)
    cross join limits
    group by run_id
),

pairs as (
    select
        log_key,
        run_id,
        abs(epoch_us(first_at) - started_us) as apart_us,
        list_has_any(logs.folders, runs.folders) as shares_folder
    from int_transactions_keys as logs
    inner join runs on epoch_us(first_at) between started_us - allowed_us and started_us + allowed_us
    where run_key = log_key
),

siblings as (
    select distinct log_key, run_id, true as is_sibling
    from (select log_key, unnest(locations) as location from int_transactions_keys)
    inner join int_part_keys
        on location_of(log_path, log_member) = regexp_replace(location, '/transactions$', '/performance')
    inner join int_record_runs using (run_key)
)

select
    pairs.*,
    apart_us <= at_once_us as is_at_once,
    apart_us <= soon_us as is_soon,
    is_soon and is_sibling is not null as is_settled
from pairs
left join siblings using (log_key, run_id)
cross join limits
qualify case
    when bool_or(is_settled) over (partition by log_key) then is_settled
    else row_number() over (partition by log_key order by not shares_folder, apart_us, run_id) <= max_candidates
end
