-- The keys that are one manager as one kind of source saw it: in catalog records, or in performance logs.
-- One row per such manager.
select
    manager_key,
    list(run_key order by run_key) as run_keys,
    bool_or(is_log) as is_log,
    min(time_when_started) as time_when_started,
    epoch_us(min(started_at)) as started_us,
    epoch_us(min(first_at)) as first_us,
    epoch_us(max(last_at)) as last_us
from int_keys
inner join (from int_status_twins union all by name from int_log_twins) using (run_key)
group by manager_key
