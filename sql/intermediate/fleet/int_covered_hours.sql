-- The hours of which the catalog's records tell, from a manager or from any other service. One row per hour.
select hour from int_run_hours where is_in_catalog
union
select hour from int_service_hours
