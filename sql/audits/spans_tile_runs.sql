-- A run's spans hold each of its snapshots, and cover the time from the first to the last exactly once.
with sums as (
    select run_id, sum(snapshots) as held, sum(epoch_us(ends_at) - epoch_us(begins_at)) as covered_us
    from int_spans
    where kind != 'before'
    group by run_id
)

select run_id, held, snapshots, covered_us, first_seen_at, last_seen_at
from run_totals
full join sums using (run_id)
where (held, covered_us) is distinct from (snapshots, epoch_us(last_seen_at) - epoch_us(first_seen_at))
