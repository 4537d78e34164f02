-- Can I publish it without names? Owners by rank only. For the whole site, use `queuescope report --anonymize`.
select
    row_number() over (order by task_hours desc nulls last, owner) as owner_rank,
    runs,
    tasks_done,
    task_hours,
    core_hours_allocated
from usage_by_owner
order by owner_rank
