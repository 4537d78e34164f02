-- When jobs arrive. One row per trace, scope and instant of submission on an unlimited cluster.
-- materialized: view
select
    trace,
    scope,
    name,
    ideal_start_s as at_s,  -- The instant, from the trace's second 0.
    sum(copies)::bigint as jobs,  -- Jobs submitted at at_s.
    sum(containers)::bigint as containers,  -- Task containers of the jobs submitted at at_s.
    (sum(jobs) over earlier)::bigint as jobs_so_far,  -- Jobs submitted up to and at at_s.
    round(at_s - lag(at_s) over earlier, 3) as gap_s  -- Time since the arrival before.
from int_trace_scopes
where ideal_start_s is not null
group by trace, scope, name, ideal_start_s
window earlier as (partition by trace, scope, name order by at_s)
