-- The latest 50 files that are gone or unreadable, and whose rows the warehouse keeps.
-- requires: builds where files_missing > 0
select path, format, modified_at, records
from sources
where status = 'missing'
order by modified_at desc, path
limit 50
