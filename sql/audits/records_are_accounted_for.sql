-- Every stored record is either a snapshot of its run or a copy of one.
select run_id, records, snapshots, copies
from (select run_id, sum(records) as records from int_run_keys group by run_id)
inner join run_totals using (run_id)
left join (select run_id, count(*) as copies from int_copies group by run_id) using (run_id)
where records != snapshots + coalesce(copies, 0)
