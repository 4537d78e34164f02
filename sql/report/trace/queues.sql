-- The 15 queues of each trace that ask for most memory.
select trace_id, queues.*, count(*) over (partition by trace_id) as in_all
from trace_queues as queues
inner join traces using (trace)
qualify row_number() over (partition by trace_id order by queues.memory_mb_s desc nulls last, queue) <= 15
order by queues.memory_mb_s desc nulls last, queue
