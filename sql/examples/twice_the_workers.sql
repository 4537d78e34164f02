-- Would twice the workers help? The predictions are NULL where the model does not fit the run.
select
    run_id,
    project,
    own_concurrency,
    own_s as as_it_ran_s,
    doubled_s,
    quotient(own_s, doubled_s) as speedup,
    would_help,
    useful_concurrency,
    summary
from run_scaling
inner join (select run_id, project from runs) using (run_id)
order by speedup, run_id
