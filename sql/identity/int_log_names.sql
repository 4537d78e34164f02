-- A name for each run in a performance log: from the workflow.json beside any copy of it, else from its path.
-- One row per run key.
with copies as (
    select distinct
        run_key,
        concat_ws('/', log_path, log_member) as location,
        -- TaskVine gives every log the same name, and its folders say nothing until the one above them.
        regexp_replace(
            regexp_replace(location, '\.(gz|zst|xz|bz2)$', ''),
            '(/vine-run-info/[^/]+)?(/vine-logs)?/performance$',
            ''
        ) as named_part
    from int_part_keys
    where is_log
),

workflows as (
    select parse_dirpath(concat_ws('/', path, member)) as folder, project, owner from stored_run_names
)

select
    run_key,
    coalesce(
        arg_min(workflows.project, (location, workflows.project)),
        arg_min(nullif(regexp_replace(parse_filename(named_part), '\.(wqlog|log|perf|stats|txt)$', ''), ''), location)
    ) as log_project,
    arg_min(workflows.owner, (location, workflows.owner)) as log_owner
from copies
left join workflows on parse_dirpath(location) = workflows.folder
group by run_key
