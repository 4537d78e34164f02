-- When will it finish, at its current pace? Only a run that was heard lately is running, so fetch and build first.
select
    run_id,
    project,
    tasks_unfinished,
    readable_duration(not_below_zero(time_left_s - heard_ago_s)) as time_left,
    last_seen_at + to_seconds(time_left_low_s) as earliest_at,
    last_seen_at + to_seconds(time_left_s) as finishes_at,
    last_seen_at + to_seconds(time_left_high_s) as latest_at
from runs
where state = 'running' and time_left_high_s between heard_ago_s and 100 * 365 * 86400.0
order by finishes_at, run_id
