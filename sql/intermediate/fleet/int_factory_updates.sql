-- The updates that factories sent. One row per update.
-- materialized: view
select
    left(md5(concat_ws(':', type, address, port, name)), 12) as factory_id,  -- The factory, named by a hash.
    *
from int_services
where type in ('wq_factory', 'vine_factory')
