-- The rows of `services` that factories sent. One row per update.
-- materialized: view
select
    left(md5(concat_ws(':', type, address, port, name)), 12) as factory_id,  -- A hash of its type, address, port and host.
    *
from services
where type in ('wq_factory', 'vine_factory')
