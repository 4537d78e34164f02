-- The latest 200 runs, if the archive is not a fleet. They are listed by label, with numbers in order.
-- requires: builds where not archive_is_fleet()
select *
from (
    select
        run_id, label, owner, system, started_at, last_seen_at, wall_s, startup_s, makespan_s, tasks_done, tasks_succeeded, failure_rate,
        task_hours, tasks_at_once, hours_lost, worst_severity, verdict
    from int_run_rows
    order by started_at desc, run_id
    limit 200
)
order by natural_order(label), label
