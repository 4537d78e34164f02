-- Where the fleet's charts open if the archive is mostly silence: on what follows its last month-long gap.
-- requires: builds where archive_is_fleet()
select epoch_ms(max(hour) filter (hour - before > interval 30 days)) as from_ms, epoch_ms(max(hour) + interval 1 hour) as to_ms
from (select hour, lag(hour) over (order by hour) as before from fleet_hourly)
having from_ms is not null and count(*) < date_diff('hour', min(hour), max(hour)) / 10
