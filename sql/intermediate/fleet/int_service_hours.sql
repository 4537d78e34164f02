-- When services other than managers were first and last heard in each hour. One row per hour.
-- materialized: view
select hour, min(begins_at) as begins_at, max(ends_at) as ends_at from int_part_service_hours group by hour
