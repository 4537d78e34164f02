-- What each queue demands. One row per trace and queue.
-- materialized: view
select
    trace,
    name as queue,  -- Name of the queue; NULL where the trace gives none.
    * exclude (trace, scope, name),
    quotient(memory_mb_s, sum(memory_mb_s) over (partition by trace)) as memory_share  -- Share of the trace's MB-seconds that the queue's jobs take.
from int_trace_totals
where scope = 'queue'
