-- Each run on elapsed time, with a list for each column to keep the file small.
-- requires: int_later_runs
-- follows from: run_totals
select
    run_id,
    list(round(since_start_s, 2) order by since_start_s, tasks_succeeded) as since_start_s,
    round(min(since_start_s - since_dispatch_s), 2) as before_dispatch_s,
    list(tasks_succeeded order by since_start_s, tasks_succeeded) as tasks_succeeded,
    list(round(successes_per_minute, 2) order by since_start_s, tasks_succeeded) as successes_per_minute,
    list(round(workers_connected, 1) order by since_start_s, tasks_succeeded) as workers_connected,
    list(round(tasks_running, 1) order by since_start_s, tasks_succeeded) as tasks_running
from run_progress
group by run_id
