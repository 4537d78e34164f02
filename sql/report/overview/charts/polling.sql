-- Polling against execute time. Runs with the same verdict that share a cell of a 50 by 25 logarithmic grid are one
-- mark: the one that lost most hours.
-- requires: builds where archive_is_fleet()
with placed as (
    select *, ln(execute_s) as x, ln(polling_s) as y from runs where execute_s > 0 and polling_s > 0
),

cells as (
    select
        *,
        round(50 * x / (1 + max(x) over () - min(x) over ())) as x_cell,
        round(25 * y / (1 + max(y) over () - min(y) over ())) as y_cell
    from placed
)

select
    severity_rank, run_id, label, owner, worst_severity, execute_s, polling_s, polling_per_execute,
    count(*) over cell as runs
from cells
window cell as (partition by severity_rank, x_cell, y_cell)
qualify row_number() over (cell order by hours_lost desc nulls last, run_id) = 1
