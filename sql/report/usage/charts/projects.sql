-- The whole archive's usage by project.
select * from usage_by_project
