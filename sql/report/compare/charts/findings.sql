-- Each run's findings, in order.
-- public: concern
-- requires: int_later_runs, findings
select run_id, rank, rule, concern, severity, title, evidence, saving from findings
