-- The ten commonest ways in which attempts went wrong, by category, each with the host that saw most of it.
-- public: cause
-- requires: attempts where outcome != 'succeeded'
-- follows from: attempts
with by_host as (
    select
        run_id,
        drawn_outcome(outcome, counted_as) as state,
        case
            when outcome = 'lost' then 'Worker left'
            when outcome = 'retried' then if(is_handed_back, 'Handed back unrun', 'Ran, and was retried')
            when result = 'SUCCESS' or result is null then coalesce('Exit code ' || exit_code, 'Unknown')
            else regexp_extract(result, '^[A-Z_]{0,40}') || if(result = 'SIGNAL', coalesce(' ' || exit_code, ''), '')
        end as cause,
        category,
        host_label,
        count(*) as attempts,
        min(task_id) as task_id,
        sum(run_s) as run_s
    from attempts
    where not is_library and outcome in ('failed', 'lost', 'retried')
    group by all
)

select
    run_id,
    row_number() over (partition by run_id order by sum(attempts) desc, cause, category) as place,
    state,
    cause,
    category,
    sum(attempts)::bigint as attempts,
    round(sum(run_s), 3) as run_s,
    count(host_label) as hosts,
    first(host_label order by by_host.attempts desc, host_label) as host_label,
    max(by_host.attempts) as attempts_there,
    min(task_id) as first_task_id,
    count(*) over (partition by run_id) as in_all
from by_host
group by run_id, state, cause, category
qualify place <= 10
