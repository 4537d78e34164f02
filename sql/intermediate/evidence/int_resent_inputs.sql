-- Each sending of a file that its worker had been sent before, under the same name and at the same size, in runs
-- where that is most of what the manager sent. One row per transfer.
-- incremental: run_id
-- requires: transfers
with inputs as not materialized (
    select * from transfers semi join changed_runs using (run_id) where kind = 'input' and bytes > 0
),

repeated as (
    select run_id, worker_number, file, bytes, count(*) as times, min(ended_at) as first_at
    from inputs
    group by run_id, worker_number, file, bytes
),

wasteful as (
    select run_id
    from repeated
    group by run_id
    having sum((times - 1) * round(bytes)) >= greatest(threshold('input_resent.min_bytes'), sum(times * round(bytes)) / 2)
)

select run_id, task_id, worker_number, coalesce(source, file) as file, round(bytes) as bytes, duration_s, ended_at
from inputs
semi join wasteful using (run_id)
inner join repeated using (run_id, worker_number, file, bytes)
where ended_at > first_at
