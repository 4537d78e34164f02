-- The 500 projects that were heard last.
-- requires: project_summaries
-- public: trend
select project, runs, troubled_runs, last_seen_at, core_hours_allocated, failure_rate, hours_lost, trend, count(*) over () as in_all
from project_summaries
order by last_seen_at::date desc, hours_lost desc nulls last, runs desc, last_seen_at, project
limit 500
