-- Usage in each year, latest first.
select * from usage_yearly order by year desc
