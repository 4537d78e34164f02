-- The one copy of each trace that the models read, and the name that it goes by. A trace that is replayed on several
-- clusters counts once for each.
-- requires: stored_trace_files
with known as (
    select
        * exclude (content_id),
        -- A file stored before contents had an id is taken for a copy of its namesake.
        content_id is null as is_outdated,
        coalesce(content_id, min(content_id) over (partition by trace_id)) as content_id
    from int_trace_clusters
),

first_copies as (
    select
        * exclude (trace_id),
        -- Rumen traces that differ only in their container sizes would share an id.
        if(content_id > min(content_id) over (partition by trace_id), content_id, trace_id) as id,
        parse_filename(coalesce(member, path)) as file_name,
        count(*) over copies as files
    from known
    window copies as (partition by trace_id, content_id, nodes)
    qualify row_number() over (copies order by is_outdated, path, member nulls first) = 1
),

refusals as (
    select path, member, nodes, error from int_trace_placements where error is not null
)

select
    concat(
        file_name,
        if(count(distinct id) over (partition by file_name) > 1, ' (' || id || ')', null),
        if(count(*) over (partition by id) > 1, ' on ' || copy.nodes, null)
    ) as trace,  -- Name of the file that the trace was read from, with its id if another trace has that name.
    id as trace_id,  -- A hash of its jobs. Files that hold the same jobs are one trace.
    copy.path,
    copy.member,
    files,  -- Files that hold this trace.
    format,  -- sls or rumen.
    epoch_ms(origin_ms) as origin_at,  -- The date of second 0, UTC: a Rumen trace's first submission.
    policy,
    copy.nodes,
    node_memory_mb,
    node_vcores,
    error as replay_error  -- Why the trace could not be replayed on this cluster; NULL if it was.
from first_copies as copy
left join refusals
    on copy.path = refusals.path and copy.member is not distinct from refusals.member and copy.nodes = refusals.nodes
