-- The last week in figures, and then the week before.
-- requires: builds where archive_is_fleet()
select * from weekly_totals order by periods_ago
