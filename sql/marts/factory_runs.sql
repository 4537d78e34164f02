-- The runs that each factory served. A factory names a manager by host, port and project; of the runs that fit,
-- it means the last to start. One row per factory and run.
-- materialized: view
with served as (
    select
        factory_id,
        observed_at,
        unnest(flatten(list_transform(
            try(json_extract(fields, ['managers', 'masters', 'foremen'])),
            lambda listed: from_json(listed, '[{"name": "text", "port": "bigint", "project": "text"}]')
        )), recursive := true)
    from int_factory_updates
)

select
    factory_id,
    run_id,
    min(served.observed_at) as first_seen_at,  -- When the factory first listed the run.
    max(served.observed_at) as last_seen_at  -- When the factory last listed the run.
from served
asof inner join run_totals
    on served.name = run_totals.host
    and served.port = run_totals.port
    and served.observed_at >= date_trunc('second', run_totals.started_at)
-- A factory that bypasses the catalog gives the host in place of the project.
where served.project in (run_totals.project, served.name)
group by factory_id, run_id
