-- The counters of suspect runs as they would be had they only risen, and by no more than is possible. An impossible
-- rise is taken out, a counter that starts again is carried on from where it was, and a level counts for no more than
-- any later one. So 10, 20, 9000000000, 40, 3, 13 becomes 10, 20, NULL, 40, 43, 53. One row per run, time and counter.
-- incremental: run_id
-- requires: int_suspect_runs
with levels as (
    unpivot (
        select *, tasks_done as results_so_far
        from int_span_levels
        semi join int_suspect_runs using (run_id)
        semi join changed_runs using (run_id)
    )
    on columns(span_counters()) into name counter value level
),

rises as (
    select
        run_id,
        counter,
        at_us,
        has_log,
        level::hugeint as level,
        level - lag(level) over in_order as rise,
        most_rise(
            counter,
            greatest((at_us - lag(at_us) over in_order) / 1e6, age_s - lag(age_s) over in_order),
            age_s,
            lag(tasks_on_workers) over in_order,
            -- A result brings its time before it counts as done.
            greatest(results_so_far - lag(results_so_far) over in_order, 0) + coalesce(tasks_on_workers, 0) + 1
        ) as most,
        -- One reading far above its neighbours.
        has_collapsed(level, lead(level) over in_order)
        and lead(level) over in_order >= lag(level) over in_order
        and lag(level) over in_order > 0 as is_peak,
        has_collapsed(lag(level) over in_order, level) and lead(level) over in_order >= lag(level) over in_order as is_dip,
        min(level) over (in_order rows between 1 following and unbounded following) as least_later
    from levels
    window in_order as (partition by run_id, counter order by at_us)
),

-- A stray level is one that later ones take back. A counter that has jumped for good is kept, less the jump.
judged as (
    select
        *,
        last_value(if(rise > most, rise, null) ignore nulls) over earlier as last_jump,
        coalesce(sum(ceil(most)::hugeint) over earlier, 0) as most_so_far,
        coalesce(is_peak or is_dip or (level >= last_jump and least_later < last_jump), false) as is_stray
    from rises
    window earlier as (partition by run_id, counter order by at_us rows unbounded preceding)
),

faults as (
    select
        *,
        lag(if(is_stray, null, level) ignore nulls) over in_order as level_before,
        most_so_far - lag(if(is_stray, null, most_so_far) ignore nulls) over in_order as most_since,
        case
            when is_stray then 'stray'
            when level - level_before > most_since and most is not null then 'jump'
            -- A log never starts again, but its rows and the catalog's records can be out of order.
            when has_collapsed(level_before, level) and not has_log then 'reset'
        end as fault
    from judged
    window in_order as (partition by run_id, counter order by at_us)
),

carried as (
    select
        *,
        case when not is_stray then level + sum(
            case fault when 'jump' then level_before - level when 'reset' then level_before else 0 end
        ) over earlier end as carried_level,
        -- With nothing but its start and a jump, a counter is unknown.
        count(*) filter (fault is null) over (partition by run_id, counter) > 1 as is_known
    from faults
    window earlier as (partition by run_id, counter order by at_us rows unbounded preceding)
)

select
    run_id,
    counter,
    at_us,
    fault,
    case when is_known and not is_stray then try_cast(min(carried_level) over later as bigint) end as level
from carried
window later as (partition by run_id, counter order by at_us desc rows unbounded preceding)
