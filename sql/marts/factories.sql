-- Worker factories, as last seen. Before version 7.15.5 the factories of one host cannot be told apart.
-- One row per factory.
-- materialized: view
select
    factory_id,
    any_value(type) as type,
    any_value(name) as host,  -- Host on which the factory runs.
    any_value(address) as address,
    any_value(port) as port,
    arg_max(owner, observed_at) as owner,
    arg_max(version, observed_at) as version,
    arg_max(try(fields ->> 'factory_name'), observed_at) as factory_name,  -- Name that its owner gave the factory.
    arg_max(try(fields ->> 'project_regex'), observed_at) as project_regex,  -- The projects that the factory serves.
    arg_max(try((fields ->> 'max_workers')::bigint), observed_at) as max_workers,  -- Most workers that the factory may start.
    max(try((fields ->> 'workers_submitted')::bigint)) as peak_workers_submitted,  -- Most workers submitted at once.
    min(observed_at) as first_seen_at,  -- Time of the factory's first update.
    max(observed_at) as last_seen_at,  -- Time of the factory's last update.
    count(*) as updates  -- The factory's rows in `services`.
from int_factory_updates
group by factory_id
