-- The 15 users of each trace that ask for most memory.
select trace_id, users.*, count(*) over (partition by trace_id) as in_all
from trace_users as users
inner join traces using (trace)
qualify row_number() over (partition by trace_id order by users.memory_mb_s desc nulls last, user) <= 15
order by users.memory_mb_s desc nulls last, user
