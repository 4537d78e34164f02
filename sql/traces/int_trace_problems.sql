-- Traces that were read and could not be replayed, as rows of `problems`.
-- requires: stored_trace_files
select path, member, line, 'repaired' as kind, 'not replayed: ' || error as message
from int_trace_placements
where error is not null
-- The reader once stored these itself.
except
select path, member, line, kind, message from stored_problems
