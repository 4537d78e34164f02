-- Performance logs that are one manager's. An application such as Lobster copies the manager's counters into a log of
-- its own, and each category's into another. Logs that state the same start may lie anywhere; any other must share a
-- folder with its twin. The log that began first leads. One row per key of a log.
-- materialized: view
with limits as (
    select 999 as opening_us
),

logs as (
    select *, unnest(folders) as folder from int_keys where is_log
),

-- The same start, or for a log that does not give its start, a first row at once after it.
same_starts as (
    select other.run_key, other.first_at, dated.time_when_started
    from (select distinct folder, time_when_started from logs where time_when_started is not null) as dated
    inner join (
        select
            *,
            coalesce(time_when_started, epoch_us(first_at)) as start_us,
            -- Joining on the millisecond keeps this from comparing every log with every other.
            unnest([start_us // 1000, start_us // 1000 - 1]) as start_ms
        from logs
        where not is_of_category
    ) as other on dated.folder = other.folder and dated.time_when_started // 1000 = start_ms
    cross join limits
    where start_us - dated.time_when_started
        between 0 and case when other.time_when_started is null then opening_us else 0 end
),

twins as (
    select run_key, min(leader) as manager_key
    from (
        select run_key, arg_min(run_key, (first_at, run_key)) over (partition by time_when_started) as leader
        from same_starts
    )
    group by run_key
    having count(distinct leader) = 1
),

wholes as (
    select logs.*, coalesce(manager_key, run_key) as manager_key
    from logs
    left join twins using (run_key)
    where not is_of_category
)

select distinct run_key, manager_key from wholes
union all by name
select
    part.run_key,
    coalesce(
        arg_min(wholes.manager_key, (abs(epoch_us(wholes.first_at) - epoch_us(part.first_at)), wholes.run_key)),
        part.run_key
    ) as manager_key
from logs as part
left join wholes on part.folder = wholes.folder and part.first_at <= wholes.last_at and part.last_at >= wholes.first_at
where part.is_of_category
group by part.run_key
