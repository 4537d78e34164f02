-- The year's usage by owner.
-- public: year_name
select *, year_name(year) as year_name from usage_by_owner_yearly
