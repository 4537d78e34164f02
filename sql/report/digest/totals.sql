-- The period in figures, and then the period before.
-- public: kind
select 'totals' as kind, * from totals_within(to_seconds($period_s)) order by periods_ago
