-- What changed since earlier runs of the same work, in words.
-- masked: summary as prose
select run_id, summary from run_comparisons
