-- Each job three times: as part of its trace, of its queue and of its user.
-- materialized: view
select
    trace_jobs.*,
    scopes.scope,  -- What the row covers: trace, queue or user. Choose one before adding rows up.
    case scopes.scope when 'queue' then queue when 'user' then user end as name  -- Name of the queue or user that the row covers.
from trace_jobs
cross join (values ('trace'), ('queue'), ('user')) as scopes (scope)
