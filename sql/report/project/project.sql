-- The project's totals and trend.
-- requires: project_summaries
-- public: trend
select * from project_summaries
