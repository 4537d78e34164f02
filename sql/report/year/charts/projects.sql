-- The year's usage by project.
-- public: year_name
select *, year_name(year) as year_name from usage_by_project_yearly
