-- The owner's usage by day, week or month.
select name as owner, * exclude (name) from usage_steps_by('owner')
