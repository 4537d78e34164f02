-- The stored records that a build has not seen before; outside a build, all of them.
-- A model that reads this keeps its rows by `part`, and only those of new Parquet files are computed.
-- materialized: view
select * from stored_records
