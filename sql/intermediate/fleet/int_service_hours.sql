-- When services other than managers were first and last heard in each hour. One row per hour.
select date_trunc('hour', observed_at) as hour, min(observed_at) as begins_at, max(observed_at) as ends_at
from stored_services
where observed_at is not null
group by hour
