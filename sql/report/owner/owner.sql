-- The owner's totals and trend.
-- requires: owner_summaries
-- public: trend
select * from owner_summaries
