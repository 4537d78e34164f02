-- How sizes, durations and waits are distributed. One row per trace, scope, measure and distinct value.
-- materialized: view
with of_containers as (
    unpivot (
        select
            jobs.trace, jobs.scope, jobs.name, tasks.containers as weight, tasks.duration_s,
            tasks.memory_mb::double as memory_mb, tasks.vcores::double as vcores
        from trace_tasks as tasks
        inner join int_trace_scopes as jobs using (trace, job_number)
        where tasks.containers > 0
    ) on duration_s, memory_mb, vcores into name measure value value
),

of_jobs as (
    unpivot (
        select trace, scope, name, copies as weight, containers / copies as job_containers, ideal_s, recorded_wait_s
        from int_trace_scopes
    ) on job_containers, ideal_s, recorded_wait_s into name measure value value
)

select
    trace,
    scope,
    name,
    measure,  -- Of containers: memory_mb, vcores, duration_s. Of jobs: job_containers, ideal_s, recorded_wait_s.
    value,  -- A value that the measure takes.
    sum(weight)::bigint as frequency,  -- Containers or jobs whose measure has the value.
    sum(frequency) over (whole order by value) / sum(frequency) over whole as share_up_to  -- Share of the containers or jobs whose measure is at most the value.
from (from of_containers union all from of_jobs)
group by trace, scope, name, measure, value
window whole as (partition by trace, scope, name, measure)
