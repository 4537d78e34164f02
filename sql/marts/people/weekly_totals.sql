-- The archive's last 7 days in figures, and the 7 days before if the archive reaches back that far.
-- `totals_within(interval 30 days)` gives any other period. One row per week.
select * from totals_within(interval 7 days) order by periods_ago
