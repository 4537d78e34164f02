-- Usage in each month, latest first.
select * from usage_monthly order by month desc
