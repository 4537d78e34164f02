-- The period's hours in which many runs lost workers at once, latest first.
-- public: kind
select 'worker_loss' as kind, hour, runs_hit, runs_with_workers, owners_hit, workers_lost
from fleet_worker_losses
where hour + interval 1 hour > archive_end() - to_seconds($period_s)
order by hour desc
