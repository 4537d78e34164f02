-- A replay runs as many containers as its trace's maps and reduces ask for.
with asked as (
    select trace, sum(containers) as asked from trace_tasks where phase is not null group by trace
),

placed as (
    select trace, sum(containers) as placed from trace_schedule group by trace
)

select trace, asked, placed
from int_trace_files
left join asked using (trace)
left join placed using (trace)
where replay_error is null and asked is distinct from placed
