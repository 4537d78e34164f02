-- The counters of suspect runs as they would be had they only risen. A jump is taken out, a reset is carried on from
-- where it was, a level counts for no more than any later one, and across unknown levels a counter rises evenly.
-- So 10, 20, 9000000000, 40, 3, 13 becomes 10, 20, 30, 40, 43, 53. One row per such run and time.
-- materialized: view
with carried as (
    select
        run_number,
        counter,
        at_us,
        fault,
        case when fault is distinct from 'stray' then try_cast(level + sum(
            case fault when 'jump' then level_before - level when 'reset' then level_before else 0 end
        ) over (same order by at_us rows unbounded preceding) as bigint) end as level,
        -- With nothing but its start and a jump, a counter is unknown.
        count(*) filter (fault is null) over same > 1 as is_known
    from int_counter_faults
    window same as (partition by run_number, counter)
),

every_time as (
    select run_number, at_us, unnest(span_counters()) as counter
    from int_span_levels
    semi join int_suspect_runs using (run_number)
),

rising as (
    select
        run_number,
        counter,
        at_us,
        fault,
        if(is_known, level, null) as known,
        min(known) over (same order by at_us desc rows unbounded preceding) as least_from_here
    from every_time
    left join carried using (run_number, counter, at_us)
    window same as (partition by run_number, counter)
),

filled as (
    select
        *,
        at_most(
            fill(if(known is null, null, least_from_here)) over (partition by run_number, counter order by at_us),
            least_from_here
        ) as level
    from rising
)

select
    run_number,
    at_us,
    map(list(counter), list(if(least_from_here is null, null, level))) as repaired,
    list({'counter': counter, 'fault': fault} order by counter) filter (fault is not null) as faults
from filled
group by run_number, at_us
