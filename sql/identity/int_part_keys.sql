-- What each Parquet file of records holds, so that runs are identified without another look at the older files.
-- One row per file and run key; a log has one for each copy, since any of them may lie beside its name.
-- incremental: part
select
    part,
    run_key,
    format,
    format = 'performance_log' as is_log,
    case when format = 'performance_log' then path end as log_path,
    case when format = 'performance_log' then member end as log_member,
    bool_or(lastheardfrom is not null or format = 'history') as is_in_catalog,
    min(name) as name,
    min(port) as port,
    min(project) as project,
    min(owner) as owner,
    min(started_at) as started_at,
    max(time_when_started) as time_when_started,
    max(time_polling) as time_polling,
    min(observed_at) as first_at,
    max(observed_at) as last_at,
    count(*) as records
from changed_part_records
group by part, run_key, format, log_path, log_member
