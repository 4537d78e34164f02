-- What changed since earlier runs of the same work, in words.
-- masked: summary as prose
select run_id, summary, null as last_good_run_id from run_comparisons
