-- The peak hour, the largest run and the longest run.
(
    select 'peak hour' as record, hour::text as holder, cores_inuse as amount, 'cores allocated' as unit
    from fleet_hourly order by amount desc nulls last, hour limit 1
)
union all
(
    select 'largest run', concat_ws(' ', run_id, project), task_hours, 'task-hours'
    from runs where not is_foreman order by task_hours desc nulls last, run_id limit 1
)
union all
(
    select 'longest run', concat_ws(' ', run_id, project), wall_s / 3600, 'hours'
    from runs where not is_foreman order by wall_s desc nulls last, run_id limit 1
)
