-- Is the archive complete? Each gap in time, and each file from which something was skipped.
select format('{} h missing from {}', gap_hours, gap_start_at) as what_is_missing
from coverage_gaps
union all
select format('{} skipped in {}', readable_count(count(*), 'part'), path)
from problems
where kind = 'skipped'
group by path
order by all
