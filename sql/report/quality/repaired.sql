-- Up to 200 things that were repaired. Files take turns, so that one bad file does not hide the others.
-- requires: problems
select path, member, line, message
from problems
where kind = 'repaired'
order by row_number() over (partition by path order by member, line, message), path
limit 200
