-- What changed since earlier runs of the same work, in words.
select run_id, summary from run_comparisons
