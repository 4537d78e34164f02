-- Is my run progressing, stuck or over? The state and the status go by your clock.
select
    run_id,
    project,
    state,
    status,
    last_seen_at,
    last_result_at,
    tasks_done,
    tasks_unfinished,
    recent_tasks_per_hour,
    verdict
from runs
inner join (select run_id, last_result_at, recent_tasks_per_hour from run_activity) using (run_id)
order by last_seen_at desc, run_id
