-- The archive's last 366 days, from the first of them that has a snapshot.
select day, hours_covered, snapshots, runs
from coverage_daily
where day > (select max(day) from coverage_daily) - 366
qualify sum(snapshots) over (order by day) > 0
