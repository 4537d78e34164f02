-- Up to 200 things that were skipped. Files take turns, so that one bad file does not hide the others.
-- requires: problems
select path, member, line, message
from problems
where kind = 'skipped'
order by row_number() over (partition by path order by member, line, message), path
limit 200
