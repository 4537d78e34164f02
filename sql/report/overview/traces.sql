-- The three traces that ask for most memory, with their replays.
-- requires: traces
-- public: policy
select * exclude (replay_error), replay_error as message, (select count(*) from traces) as in_all
from (from traces order by memory_mb_s desc nulls last, trace_id limit 3)
inner join (select * exclude (ideal_makespan_s) from trace_replays) using (trace)
order by memory_mb_s desc nulls last, trace_id
