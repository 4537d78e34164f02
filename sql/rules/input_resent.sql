-- The manager sends one file to the same worker again and again.
-- incremental: run_id
-- requires: int_resent_inputs
with files as (
    select
        run_id, file,
        count(*) as repeats,
        max(bytes) as file_bytes,
        count(distinct worker_number) as to_workers,
        sum(sum(bytes)) over (partition by run_id) as resent_bytes,
        sum(sum(millionths(duration_s))) over (partition by run_id) / 1e6 as resent_s
    from int_resent_inputs
    semi join changed_runs using (run_id)
    group by run_id, file
    qualify row_number() over (partition by run_id order by sum(bytes) desc, file) = 1
)

select
    run_id,
    coalesce(
        grade_cost(saving_s, wall_s),
        -- A fast link hides the cost in time, which a larger pool would bring out.
        case when resent_s >= threshold('input_resent.manager_share') * wall_s then 'note' end
    ) as severity,
    'time' as concern,
    'One input is sent again and again' as title,
    format(
        'The file {} ({}) went {:,} times to {}.',
        named_file(file), readable_bytes(file_bytes), repeats + to_workers, readable_count(to_workers, 'worker')
    ) || format(' Repeats came to {}', readable_bytes(resent_bytes))
    || coalesce(format(', and {} of the manager''s time.', readable_duration(resent_s)), '.') as evidence,
    format(
        'If it is the same file each time, pass `cache=True` to {}, and each worker gets it once.',
        option_for(system, 'specify_input_file', 'declare_file')
    ) as advice,
    'Had it gone once to each' as supposing,
    'files' as chart,
    saving_s, saving_is_rough
from files
inner join (select run_id, system, wall_s from run_totals) using (run_id)
left join (from int_delay_costs where cause = 'input_resent') using (run_id)
