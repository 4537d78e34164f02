-- Who runs old versions? Oldest first, in the order of the numbers, so that 7.3 comes before 7.16.
select version, system, owner, count(*) as runs, max(last_seen_at) as last_seen_at
from runs
where version is not null
group by version, system, owner
order by try_cast(regexp_extract_all(version, '\d+') as int[]), system, owner
