-- The pools on which each run is replayed: as it was (no cause), and had it lost no workers.
-- One row per run, cause and change in the pool.
-- materialized: view
with levels as (
    select * from int_replay_levels inner join (select run_id, end_s, usual_cores from int_replay_runs) using (run_id)
),

pools as (
    select run_id, null::varchar as cause, at_s, cores, end_s, usual_cores from levels
    union all by name
    -- A lost worker stays, and those that came to replace it do not swell the pool.
    select
        run_id,
        'workers_lost' as cause,
        at_s,
        greatest(lasting_cores, least(usual_cores, cores + cores_lost)) as cores,
        end_s,
        usual_cores
    from levels
    semi join (from int_replay_workers where is_lost) using (run_id)
),

-- A replay that outlasts the run goes on with no less than the usual pool.
afterwards as (
    select run_id, cause, end_s as at_s, greatest(arg_max(cores, pools.at_s), usual_cores) as cores, usual_cores
    from pools
    group by run_id, cause, end_s, usual_cores
)

select run_id, cause, at_s, cores, greatest(cores, usual_cores) as full_cores
from (from pools union all by name from afterwards)
