-- Each run's own figures, and the limits by which the page's script compares any set of them.
-- public: completion, shortfall
-- masked: task_kinds as category
-- requires: int_later_runs
select
    run_profiles.*, project, started_at, tasks_succeeded, tasks_unsuccessful, mean_task_s, tasks_at_once, workers_joined,
    workers_departed, manager_busy_share, bytes_per_task,
    {
        same: comparison_limit('same'), same_pool: comparison_limit('same_pool'), pays: comparison_limit('pays'),
        change: threshold('comparison.change')
    } as limits
from run_profiles
inner join (select * exclude (makespan_s, startup_s, tail_s) from run_totals) using (run_id)
