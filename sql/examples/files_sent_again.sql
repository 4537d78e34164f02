-- Which files went to the same worker more than once, and how many bytes would caching them have saved?
with per_worker as (
    select run_id, coalesce(source, file) as name, count(*) as sends, sum(bytes) - max(bytes) as bytes_again
    from transfers
    where kind = 'input' and bytes > 0
    group by run_id, worker_number, name
    having sends > 1
)

select label, name as file, sum(sends) as sends, count(*) as workers, sum(bytes_again) as bytes_again
from per_worker
inner join (select run_id, label from runs) using (run_id)
group by label, name
order by bytes_again desc, label, file
