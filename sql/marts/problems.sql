-- Whatever could not be read as it stood. One row per thing skipped or repaired.
-- materialized: view
select
    path,
    member,
    line,  -- Line of the raw file; NULL when it concerns the whole file.
    kind,  -- skipped: data was left out. repaired: the record was kept, with a value set aside.
    message  -- The cause.
from stored_problems
union all
select path, member, line, kind, message from int_trace_problems
union all
select path, null, null, 'skipped', message from stored_absences where message is not null
union all
select path, member, line, 'repaired', 'categories is not a JSON list, so this record adds no categories'
from int_milestones
where categories is not null and try(json_type(categories)) is distinct from 'ARRAY'
