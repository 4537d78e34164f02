-- The files of each format, and what came of them.
select format, status, count(*) as files, sum(bytes) as bytes, sum(records) as records, sum(problems) as problems
from sources
group by all
order by records desc, format, status
