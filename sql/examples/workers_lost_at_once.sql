-- Did many runs lose workers at once?
select hour, runs_hit, runs_with_workers, owners_hit, workers_lost
from fleet_worker_losses
order by hour desc
