-- What changed since my last good run: the latest earlier one that finished tasks with nothing above a note?
select
    later.run_id,
    later.project,
    good.run_id as good_run_id,
    later.failure_rate - good.failure_rate as failure_rate_change,
    quotient(later.mean_task_s, good.mean_task_s) as mean_task_s_ratio,
    quotient(later.mean_concurrency, good.mean_concurrency) as mean_concurrency_ratio,
    quotient(later.bytes_per_task, good.bytes_per_task) as bytes_per_task_ratio,
    nullif(later.version, good.version) as new_version,
    nullif(later.host, good.host) as new_host
from runs as later
asof join (select * from runs where severity_rank <= 1 and tasks_done > 0) as good
    on later.owner = good.owner and later.project = good.project and later.started_at > good.started_at
order by later.started_at desc, later.run_id
