-- Where more workers stop helping, in words.
select run_id, summary from run_scaling
