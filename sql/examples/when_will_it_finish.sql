-- When will it finish, at its current pace?
select
    run_id,
    project,
    tasks_unfinished,
    readable_duration(time_left_s) as time_left,
    last_seen_at + to_seconds(time_left_s) as finishes_at
from runs
where state = 'running' and time_left_s < 100 * 365 * 86400.0
order by finishes_at, run_id
