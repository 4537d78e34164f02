-- The ten hosts that stand out most: by attempts that went wrong there, or by time beyond the usual.
-- requires: hosts
select
    run_id,
    row_number() over (
        partition by run_id
        order by
            greatest(coalesce(failure_rate, 0), attempts_lost / attempts, 1 - 1 / greatest(slowdown, 1)) desc,
            attempts desc,
            host_label
    ) as place,
    host_label,
    workers,
    workers_lost,
    attempts_succeeded,
    attempts_failed,
    attempts_lost,
    median_run_s,
    slowdown,
    count(*) over (partition by run_id) as in_all
from hosts
where attempts > 0
qualify place <= 10
