-- Each trace with its replay.
-- requires: traces
-- public: policy
select * exclude (replay_error), replay_error as message
from traces
inner join (select * exclude (ideal_makespan_s) from trace_replays) using (trace)
