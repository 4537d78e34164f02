-- Each sending of a file that its worker had been sent before, in runs where that is most of what the manager sent.
-- A name that comes in several sizes stands for several files. One row per transfer.
-- incremental: run_id
-- requires: transfers
with inputs as not materialized (
    select * from transfers semi join changed_runs using (run_id) where kind = 'input' and bytes > 0
),

repeated as (
    select
        run_id, worker_number, file, bytes, count(*) as times, min(ended_at) as first_at,
        min(bytes) over name = max(bytes) over name as is_one_file
    from inputs
    group by run_id, worker_number, file, bytes
    window name as (partition by run_id, file)
),

wasteful as (
    select run_id
    from repeated
    group by run_id
    having
        sum((times - 1) * round(bytes)) filter (is_one_file)
        >= greatest(threshold('input_resent.min_bytes'), sum(times * round(bytes)) / 2)
)

select run_id, task_id, worker_number, coalesce(source, file) as file, round(bytes) as bytes, duration_s, ended_at
from inputs
semi join wasteful using (run_id)
inner join repeated using (run_id, worker_number, file, bytes)
where is_one_file and ended_at > first_at
