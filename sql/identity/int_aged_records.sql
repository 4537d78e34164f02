-- Stored records with their time by the clock, and by the manager's age: the sum of its six buckets of time.
-- A view, so that memory does not grow with the logs. One row per record.
-- materialized: view
select
    *,
    epoch_us(observed_at) as clock_us,
    time_send + time_receive + time_status_msgs + time_internal + time_polling + time_application as age_us
from stored_records
