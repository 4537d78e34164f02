-- The eight files of which most bytes went through the manager.
-- public: kind
-- requires: transfers
-- follows from: transfers
select
    run_id,
    row_number() over (partition by run_id order by sum(bytes) desc, coalesce(source, file), kind) as place,
    coalesce(source, file) as file,
    kind,
    sum(bytes)::bigint as bytes,
    count(*) as transfers,
    count(distinct worker_number) as workers,
    round(sum(duration_s), 4) as duration_s,
    count(*) over (partition by run_id) as in_all
from transfers
where kind != 'cache' and transfers.bytes > 0
group by run_id, coalesce(source, transfers.file), kind
qualify place <= 8
