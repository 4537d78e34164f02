-- Who holds idle cores and GPUs? For one moment, see running_at_an_instant.sql.
select
    owner,
    core_hours_idle,
    gpu_hours_idle,
    quotient(core_hours_idle, core_hours_idle + core_hours_allocated) as idle_share
from usage_by_owner
order by gpu_hours_idle desc nulls last, core_hours_idle desc nulls last, owner
