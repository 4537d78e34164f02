-- Whatever could not be read as it stood. One row per thing skipped or repaired.
select
    path,
    member,
    line,  -- Line of the raw file; NULL when the problem concerns the whole file.
    kind,  -- skipped: data was left out. repaired: the record was kept, with a value set aside.
    message  -- What is wrong, in words.
from stored_problems
union all by name
select path, member, line, kind, message from int_trace_problems
union all by name
select path, member, line, kind, message from int_counter_problems
union all by name
select path, 'skipped' as kind, message from stored_absences where message is not null
