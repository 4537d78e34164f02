-- A run's spans cover the time in which it was heard exactly once, and hold each snapshot of a run without task detail.
-- incremental: run_id
with sums as (
    select run_id, sum(snapshots) as held, sum(epoch_us(ends_at) - epoch_us(begins_at)) as covered_us
    from int_spans
    semi join changed_runs using (run_id)
    where kind != 'before'
    group by run_id
)

select run_id, held, snapshots, covered_us, first_seen_at, last_seen_at
from (from run_totals semi join changed_runs using (run_id))
full join sums using (run_id)
where (if(has_task_detail, snapshots, held), covered_us) is distinct from (snapshots, epoch_us(last_seen_at) - epoch_us(first_seen_at))
