-- Usage in each month. Estimated hours are work done while nobody watched, spread over that time.
select *, task_hours - coalesce(task_hours_estimated, 0) as task_hours_observed from usage_monthly
