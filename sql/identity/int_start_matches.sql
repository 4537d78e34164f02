-- Logs that are a catalog run by their start: the same time_when_started, or a first row under 1 ms after it.
-- One row per log, for matches that are unique both ways.
with logs as (
    select
        manager_key as log_key,
        coalesce(time_when_started, started_us) as log_start,
        case when time_when_started is null then 999 else 0 end as allowed_us,
        -- Joining on the millisecond keeps this from comparing every log with every run.
        unnest([log_start // 1000, log_start // 1000 - 1]) as start_ms
    from int_managers
    where is_log
)

select log_key, manager_key as status_key
from logs
inner join int_managers on start_ms = time_when_started // 1000 and not is_log
where log_start - time_when_started between 0 and allowed_us
qualify count(*) over (partition by log_key) = 1 and count(*) over (partition by status_key) = 1
