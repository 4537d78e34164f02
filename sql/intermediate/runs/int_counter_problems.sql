-- What had to be repaired in the counters of each run, at the snapshot where it first shows, and records whose
-- categories cannot be read. One row per run, counter and kind of fault, and per such record.
-- incremental: run_id
with faults as (
    select run_id, counter, fault, min(begins_at) as observed_at, count(distinct begins_at) as times
    from (select run_id, begins_at, unnest(faults, recursive := true) from int_spans)
    semi join changed_runs using (run_id)
    -- The catalog stamps whole seconds, so its record can seem to come before a log's row that it follows.
    where fault != 'stray' or run_id in (select run_id from int_run_bounds where log_snapshots in (0, snapshots))
    group by run_id, counter, fault
)

select
    run_id,
    path,
    member,
    line,
    'repaired' as kind,
    case fault
        when 'jump' then format('{} set aside {} time(s): it rose by more than is possible', counter, times)
        when 'stray' then format('{} set aside {} time(s): later records take the value back', counter, times)
        else format('{} started again {} time(s); the earlier work is kept', counter, times)
    end as message
from faults
asof inner join (from changed_snapshots semi join faults using (run_id)) using (run_id, observed_at)
union all by name
select
    run_id,
    path,
    member,
    line,
    'repaired' as kind,
    'categories is not a JSON list, so this record adds no categories' as message
from int_milestones
semi join changed_runs using (run_id)
where categories is not null and try(json_type(categories)) is distinct from 'ARRAY'
