-- The one copy of each trace that the models read, and the name that it goes by.
with first_copies as (
    select
        *,
        parse_filename(coalesce(member, path)) as file_name,
        count(*) over (partition by trace_id) as files
    from stored_trace_files
    qualify row_number() over (partition by trace_id order by path, member nulls first) = 1
)

select
    case
        when count(*) over (partition by file_name) = 1 then file_name else file_name || ' (' || trace_id || ')'
    end as trace,  -- Name of the file that the trace was read from, with its id if another trace has that name.
    trace_id,  -- A hash of its jobs. Files that hold the same jobs are one trace.
    path,
    member,
    files,  -- Files that hold this trace.
    format,  -- sls or rumen.
    epoch_ms(origin_ms) as origin_at,  -- The date of second 0, UTC: a Rumen trace's first submission.
    policy,  -- Who gets free room first in the replay: fifo or fair.
    nodes,  -- Nodes in the cluster. In a build, num.nodes plus the hosts that tasks name.
    node_memory_mb,  -- Memory of each node.
    node_vcores,  -- Virtual cores of each node.
    replay_error  -- Why the trace could not be replayed on this cluster; NULL if it was.
from first_copies
