-- Each counter of the suspect runs, with what is wrong with it. A `stray` level is one that later ones take back, a
-- `jump` is an impossible rise that stays, and a `reset` is a new start. One row per run, counter and known level.
-- materialized: view
with levels as (
    unpivot (select *, tasks_done as results_so_far from int_span_levels semi join int_suspect_runs using (run_number))
    on columns(span_counters()) into name counter value level
),

rises as (
    select
        run_number,
        counter,
        at_us,
        has_log,
        level::hugeint as level,
        lag(level) over in_order as earlier_level,
        lead(level) over in_order as later_level,
        min(level) over (in_order rows between 1 following and unbounded following) as least_later,
        greatest((at_us - lag(at_us) over in_order) / 1e6, age_s - lag(age_s) over in_order, 0) as seconds,
        age_s,
        greatest(lag(tasks_on_workers) over in_order, lag(workers_connected) over in_order, workers_connected, 0)
            as slots_before,
        -- A result brings its time before it counts as done.
        greatest(results_so_far - lag(results_so_far) over in_order, 0)::double + coalesce(tasks_on_workers, 0) + 1
            as results
    from levels
    window in_order as (partition by run_number, counter order by at_us)
),

limited as (
    select
        *,
        case
            when starts_with(counter, 'time_workers') then most_execute_us(seconds, age_s, slots_before, results)
            when starts_with(counter, 'bytes') then most_bytes(seconds)
            -- The readers hold the manager's own time to its age.
            when not starts_with(counter, 'time') then most_events(seconds)
        end as most
    from rises
),

strays as (
    select
        *,
        last_value(if(level - earlier_level > most, level - earlier_level, null) ignore nulls) over so_far as last_jump,
        sum(ceil(most)::hugeint) over so_far as most_so_far,
        coalesce(
            (level >= last_jump and least_later < last_jump)
            -- One level far above or below its neighbours.
            or (
                later_level >= earlier_level and earlier_level > 0
                and (has_collapsed(level, later_level) or has_collapsed(earlier_level, level))
            ),
            false
        ) as is_stray
    from limited
    window so_far as (partition by run_number, counter order by at_us rows unbounded preceding)
)

select
    run_number,
    counter,
    at_us,
    level,
    lag(if(is_stray, null, level) ignore nulls) over in_order as level_before,
    case
        when is_stray then 'stray'
        when level - level_before > most_so_far - lag(if(is_stray, null, most_so_far) ignore nulls) over in_order
            then 'jump'
        -- A log never starts again, but its rows and the catalog's records can be out of order.
        when has_collapsed(level_before, level) and not has_log then 'reset'
    end as fault
from strays
window in_order as (partition by run_number, counter order by at_us)
