-- The project and owner of each run that has a log, since logs name neither: from the longest of the settings' paths
-- above it, else from the workflow.json beside it, else from the log's own path. One row per run.
with logs as (
    select
        *,
        (is_secondary, location) as preference,
        -- A name that only says that this is a log gives way to the folder's, and so do TaskVine's own folders.
        regexp_replace(
            location,
            '(/vine-run-info/[^/]+)?(/vine-logs)?'
            || '/(performance|transactions|work_queue|stats|perf|tr|txn)(\.log|\.txt)?$',
            ''
        ) as named_part,
        regexp_replace(parse_filename(named_part), '(\.(wqlog|log|perf|stats|txt))?(\.(tr|txn))?$', '') as own_name
    from int_log_locations
),

workflows as (
    select parse_dirpath(location_of(path, member)) as folder, project, owner from stored_run_names
),

from_logs as (
    select
        run_id,
        coalesce(arg_min(project, (preference, project)), arg_min(nullif(own_name, ''), preference)) as project,
        arg_min(owner, (preference, owner)) as owner
    from logs
    left join workflows on parse_dirpath(location) = folder
    group by run_id
),

from_settings as (
    select
        run_id,
        arg_max(project, (length(path), path)) as project,
        arg_max(owner, (length(path), path)) as owner
    from logs
    inner join named_paths
        on starts_with(location || '/', rtrim(path, '/') || '/') or location = location_of(path, null)
    group by run_id
)

select
    run_id,
    coalesce(from_settings.project, from_logs.project) as log_project,
    coalesce(from_settings.owner, from_logs.owner) as log_owner
from from_logs
left join from_settings using (run_id)
