-- What changed since earlier runs of like work, in words.
-- masked: summary as prose, last_good_run_id as id
-- requires: earlier_runs
select run_id, summary, last_good_run_id from run_comparisons
