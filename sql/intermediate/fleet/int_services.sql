-- The stored records of services, without copies. One row per distinct update.
-- materialized: view
select
    type,  -- Kind of service, such as wq_factory, vine_factory, makeflow, chirp or catalog.
    name,  -- Host name that the catalog found for the sender.
    address,  -- IP address of the sender.
    port,  -- Port of the sender; a factory sends a random negative number, or none.
    project,  -- Project of the service, where it has one.
    owner,  -- Account that runs the service.
    version,  -- CCTools version of the service.
    starttime,  -- When the service started, in epoch seconds.
    observed_at,  -- When the catalog heard this update, UTC.
    fields,  -- All other fields, as a JSON object: `fields ->> 'avail'`.
    format,
    path,
    member,
    line
from stored_services
qualify row_number() over (
    partition by type, name, address, port, observed_at order by format != 'history', path, member, line desc
) = 1
