-- Each run's findings, in order.
-- requires: int_later_runs, findings
select run_id, rank, rule, severity, title, evidence, saving from findings
