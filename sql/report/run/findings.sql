-- What is wrong with each run, costliest first.
select
    run_id, rule, severity, title, evidence, advice, hours_lost, saving, saving_s,
    regexp_extract(chart, '^[a-z_]+$') as chart,
    epoch_ms(episode_start_at) as episode_start_ms,
    epoch_ms(episode_end_at) as episode_end_ms
from findings
order by rank
