-- Each worker's stay, for runs that are drawn attempt by attempt.
-- public: reason
-- requires: int_drawings where not is_merged
-- follows from: workers
select
    run_id,
    worker_number,
    connected_at,
    connected_at + to_microseconds(round(1e6 * connected_s)::bigint) as until_at,
    host_label,
    cores,
    attempts,
    lower(regexp_extract(reason, '^[A-Z_]{1,40}$')) as reason,
    'idle' as state
from workers
semi join (from int_drawings where not is_merged) using (run_id)
