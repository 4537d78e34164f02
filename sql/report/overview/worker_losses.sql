-- The latest hours in which many runs lost workers at once.
-- requires: fleet_worker_losses
select hour, runs_hit, runs_with_workers, owners_hit, workers_lost, count(*) over () as in_all
from fleet_worker_losses
order by hour desc
limit 5
