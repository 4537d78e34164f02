-- When the services in each Parquet file were first and last heard in each hour. One row per file and hour.
-- incremental: part
select part, date_trunc('hour', observed_at) as hour, min(observed_at) as begins_at, max(observed_at) as ends_at
from changed_part_services
where observed_at is not null
group by part, hour
