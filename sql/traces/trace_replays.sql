-- Each trace replayed on a cluster; in a build, by FIFO on the one that it names. A model: no heartbeats, locality,
-- application masters or memory elasticity. One row per trace.
-- materialized: view
with of_jobs as (
    select
        trace,
        round(max(end_s) - min(submit_s), 3) as makespan_s,
        round(avg(wait_s), 3) as mean_wait_s,
        quantile_disc(wait_s, 0.95) as p95_wait_s,
        max(wait_s) as max_wait_s,
        round(avg(completion_s), 3) as mean_completion_s,
        quantile_disc(completion_s, 0.95) as p95_completion_s,
        max(completion_s) as max_completion_s,
        round(avg(slowdown), 3) as mean_slowdown
    from trace_replay_jobs
    group by trace
),

of_cluster as (
    select
        trace,
        round(fsum(memory_used_mb * step_s), 3) as used_mb_s,
        round(fsum(vcores_used * step_s), 3) as used_vcore_s,
        round(fsum(memory_stranded_mb * step_s), 3) as stranded_mb_s
    from trace_replay_timeline
    group by trace
)

select
    trace,
    policy,
    nodes,
    node_memory_mb,
    node_vcores,
    makespan_s,  -- From the first submission to the end of the last container.
    used_mb_s / nodes / node_memory_mb as memory_bound_s,  -- The time needed if every MB were always in use.
    used_vcore_s / nodes / node_vcores as vcore_bound_s,  -- The time needed if every vcore were always in use.
    ideal_makespan_s,
    if(
        makespan_s is null, null, greatest(memory_bound_s, vcore_bound_s, ideal_makespan_s)
    ) as lower_bound_s,  -- The largest of memory_bound_s, vcore_bound_s and ideal_makespan_s. No schedule is faster.
    mean_wait_s,  -- Mean time from a job's submission to its first container.
    p95_wait_s,  -- The wait that 95% of jobs stay within.
    max_wait_s,  -- The longest time from a job's submission to its first container.
    mean_completion_s,  -- Mean time from a job's submission to its end.
    p95_completion_s,  -- The completion time that 95% of jobs stay within.
    max_completion_s,  -- The longest completion time.
    mean_slowdown,  -- Mean of completion time over the time on an unlimited cluster.
    memory_bound_s / makespan_s as memory_utilisation,  -- Share of the cluster's memory in use, over the makespan.
    vcore_bound_s / makespan_s as vcore_utilisation,  -- Share of the cluster's virtual cores in use, over the makespan.
    stranded_mb_s,  -- Memory left free while containers waited, times how long.
    stranded_mb_s / nodes / node_memory_mb / makespan_s as stranded_share,  -- Share of the cluster's memory that was free while containers waited, over the makespan.
    replay_error
from int_trace_files
left join of_jobs using (trace)
left join of_cluster using (trace)
left join (select trace, ideal_makespan_s from traces) using (trace)
