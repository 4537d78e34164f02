-- The hours of which the archive knows anything, from a manager or from any other service. One row per hour.
select hour from int_run_hours
union
select date_trunc('hour', observed_at) from stored_services where observed_at is not null
