-- Catalog records that are not managers: factories, Makeflow, Chirp, the catalog itself. One row per distinct update.
-- materialized: view
select
    type,  -- Such as wq_factory, vine_factory, makeflow, chirp or catalog.
    name,  -- Host name that the catalog found for the sender.
    address,  -- IP address of the sender.
    port,  -- Its port; a factory sends a random negative number, or none.
    project,  -- Project, where it has one.
    owner,  -- Account that runs it.
    version,  -- Its CCTools version.
    starttime,  -- When it started, in epoch seconds.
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
