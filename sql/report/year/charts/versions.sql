-- The year's usage by version of CCTools.
-- public: year_name
select *, year_name(year) as year_name from usage_by_version_yearly
