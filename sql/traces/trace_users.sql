-- What each user demands. One row per trace and user.
-- materialized: view
select
    trace,
    name as user,  -- Name of the user; NULL where the trace gives none.
    * exclude (trace, scope, name),
    quotient(memory_mb_s, sum(memory_mb_s) over (partition by trace)) as memory_share  -- Share of the trace's MB-seconds that the user's jobs take.
from int_trace_totals
where scope = 'user'
