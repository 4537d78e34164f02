-- All snapshots of `changed_runs`. The runner narrows `snapshots` itself while it fills a model that reads this.
-- materialized: view
select * from snapshots
