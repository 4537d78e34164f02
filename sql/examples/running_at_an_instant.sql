-- What was running at a given time? Put yours, in UTC, in place of this one.
select run_id, owner, project, tasks_running, tasks_waiting, cores_inuse, cores_total, gpus_inuse, gpus_total
from running_at('2027-01-01 00:01')
