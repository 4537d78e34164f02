-- The 500 owners that were heard last.
-- requires: owner_summaries
-- public: trend
select owner, runs, troubled_runs, last_seen_at, core_hours_allocated, failure_rate, hours_lost, trend, count(*) over () as in_all
from owner_summaries
order by last_seen_at::date desc, hours_lost desc nulls last, runs desc, last_seen_at, owner
limit 500
