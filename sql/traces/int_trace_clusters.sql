-- Where each file's trace is replayed: on the clusters asked for, else by FIFO on its own. One row per file and cluster.
-- materialized: view
select
    files.* exclude (nodes, node_memory_mb, node_vcores),
    coalesce(asked.policy, 'fifo') as policy,  -- Who gets free room first in the replay: fifo or fair.
    coalesce(asked.nodes, files.nodes) as nodes,  -- Nodes in the cluster. In a build, num.nodes plus the hosts that tasks name.
    coalesce(asked.node_memory_mb, files.node_memory_mb) as node_memory_mb,  -- Memory of each node. No trace states it: a build assumes the simulator's 10,240 MB.
    coalesce(asked.node_vcores, files.node_vcores) as node_vcores  -- Virtual cores of each node. No trace states them: a build assumes the simulator's 10.
from stored_trace_files as files
left join replay_clusters as asked on true
