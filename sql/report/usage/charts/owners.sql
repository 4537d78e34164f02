-- The whole archive's usage by owner.
select * from usage_by_owner
