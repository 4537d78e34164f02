-- The ten hosts that stand out most: by their share of attempts that went wrong, or of time beyond the usual.
-- requires: hosts
select
    run_id,
    row_number() over (partition by run_id order by trouble desc, attempts desc, host_label) as place,
    host_label,
    workers,
    workers_lost,
    attempts_succeeded,
    attempts_failed,
    attempts_lost,
    median_run_s,
    slowdown,
    round(trouble, 2) as trouble,
    count(*) over (partition by run_id) as in_all
from (
    select *, greatest(failure_rate, attempts_lost / attempts, 1 - 1 / greatest(slowdown, 1)) as trouble from hosts
)
where attempts > 0
qualify place <= 10
