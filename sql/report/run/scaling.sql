-- Where more workers stop helping, in words.
-- masked: summary as prose
select run_id, summary from run_scaling
