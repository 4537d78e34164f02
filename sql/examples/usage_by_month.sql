-- Owners, hosts, projects, runs, core-hours, tasks and bytes by month.
select month, owners, hosts, projects, runs, core_hours_allocated, tasks_done, bytes_sent, bytes_received
from usage_monthly
order by month
