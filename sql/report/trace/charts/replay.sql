-- The replay in at most 300 steps: time-weighted means, and peaks. step_at and step_end_at are milliseconds.
-- follows from: traces
with instants as (
    select
        *,
        min(at_s) over (partition by trace) as first_s,
        (max(at_s) over (partition by trace) - first_s) / 150 as slot_s,
        floor((at_s - first_s) / slot_s) as slot
    from trace_replay_timeline
)

select
    trace_id,
    round(1000 * min(at_s))::bigint as step_at,
    round(1000 * max(at_s + step_s))::bigint as step_end_at,
    weighted_avg(memory_used_mb, step_s) as memory_used_mb,
    weighted_avg(memory_stranded_mb, step_s) as memory_stranded_mb,
    weighted_avg(memory_spare_mb, step_s) as memory_spare_mb,
    weighted_avg(containers_running, step_s) as containers_running,
    weighted_avg(containers_waiting, step_s) as containers_waiting,
    max(containers_running) as peak_containers_running,
    max(containers_waiting) as peak_containers_waiting
from instants
inner join traces using (trace)
where step_s is not null
-- A state that outlasts its slot is a step of its own.
group by trace_id, slot, floor((at_s + step_s - first_s) / slot_s) > slot
