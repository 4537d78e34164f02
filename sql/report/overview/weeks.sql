-- The last week in figures, and then the week before.
select * from weekly_totals order by periods_ago
