-- Keys of catalog records that are one manager. Each catalog knows it by the address that it sees, and a manager asked
-- directly has none. The key that was heard first leads. One row per key of catalog records.
-- materialized: view
with listed as (
    select *, date_trunc('second', started_at) as start_second from int_keys where is_in_catalog
),

-- Managers that a batch system starts together share all but their host's name and the microsecond.
twins as (
    select one.run_key, arg_min(other.run_key, (other.first_at, other.run_key)) as manager_key
    from listed as one
    inner join listed as other
        on one.port = other.port
        and one.start_second = other.start_second
        and one.project is not distinct from other.project
        and one.owner is not distinct from other.owner
    where coalesce(one.time_when_started = other.time_when_started, true)
        and (one.name = other.name or (one.time_when_started % 1_000_000 != 0 and other.time_when_started is not null))
    group by one.run_key
),

managers as (
    select listed.*, coalesce(manager_key, run_key) as manager_key from listed left join twins using (run_key)
)

select run_key, manager_key from managers
union all by name
select
    direct.run_key,
    case when count(distinct manager_key) = 1 then min(manager_key) else direct.run_key end as manager_key
from int_keys as direct
left join managers
    on direct.port = managers.port
    and date_trunc('second', direct.started_at) = start_second
    -- Lean records give the start in whole seconds only.
    and coalesce(direct.time_when_started = managers.time_when_started, true)
where not direct.is_log and not direct.is_in_catalog
group by direct.run_key
