-- The gauges that are summed over all managers.
create macro fleet_gauges() as [
    'workers_connected', 'tasks_waiting', 'tasks_running', 'cores_inuse', 'cores_total', 'gpus_inuse', 'gpus_total'
];

-- The start of each hour or day that a stretch of time reaches into, or of the one that holds an instant.
create macro periods_reached(unit, begins_at, ends_at) as generate_series(
    date_trunc(unit, begins_at), greatest(begins_at, ends_at - interval 1 microsecond), ('1 ' || unit)::interval
);

-- The microseconds of an hour that lie between two times.
create macro overlap_us(hour, begins_at, ends_at) as
epoch_us(least(ends_at, hour + interval 1 hour)) - epoch_us(greatest(begins_at, hour));

-- Whether two times lie in one hour of the clock, at most 30 minutes apart.
create macro share_half_an_hour(earlier, later) as
date_trunc('hour', earlier) = date_trunc('hour', later) and later <= earlier + interval 30 minutes;
