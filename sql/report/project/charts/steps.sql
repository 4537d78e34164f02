-- The project's usage by day, week or month.
select name as project, * exclude (name) from usage_steps_by('project')
