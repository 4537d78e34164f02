-- Catalog records that are not managers: factories, Makeflow, Chirp, the catalog itself. One row per distinct update.
-- materialized: view
select * from int_services
