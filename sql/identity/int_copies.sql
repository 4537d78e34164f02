-- Records that repeat a snapshot which another record gives better. One row per record that `snapshots` leaves out.
-- incremental: run_id
with identified as not materialized (
    select
        run_id,
        record_id,
        format,
        observed_at,
        path,
        member,
        line,
        format = 'performance_log' as is_log,
        -- The catalog may stamp one update with several times, so its time buckets identify it where it has them.
        case when is_log or time_polling is null then observed_at end as by_time,
        case
            when by_time is null
                then hash(time_send, time_receive, time_status_msgs, time_internal, time_polling, time_application)
        end as by_buckets,
        hash(run_id, is_log, by_time, by_buckets) as identity
    from changed_records
)

select run_id, record_id
from identified
-- Few snapshots have copies, and finding those first is far cheaper than sorting them all.
where identity in (select identity from identified group by identity having count(*) > 1)
qualify row_number() over (
    partition by run_id, identity order by format != 'history', observed_at, path, member, line desc, record_id
) > 1
union by name
-- Logs that only repeat another source of their run.
select run_id, record_id
from changed_records
where run_key in (select run_key from int_run_keys where is_redundant)
