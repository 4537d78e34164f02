-- The successes of the few hosts on which tasks take far longer than like tasks do elsewhere. Like tasks are those
-- of the same category that were submitted at about the same time, since work changes over a run. One row per attempt.
-- incremental: run_id
-- requires: attempts
with suspects as (
    select run_id, count(*) as working_hosts
    from hosts
    semi join changed_runs using (run_id)
    where attempts_succeeded > 0
    group by run_id
    having working_hosts > 1 and max(slowdown) >= sqrt(threshold('slow_host.times'))
),

batched as (
    select
        run_id, task_id, attempt, category, host_label, run_s, working_hosts,
        (row_number() over (category_of_run order by task_id, attempt) - 1)
        * greatest(1, count(*) over category_of_run // 100) // count(*) over category_of_run as batch
    from attempts
    inner join suspects using (run_id)
    anti join int_cold_starts using (run_id, task_id, attempt)
    where outcome = 'succeeded' and not is_library and host_label is not null
    window category_of_run as (partition by run_id, category)
),

compared as (
    select
        *,
        median(run_s) over like_tasks as usual_s,
        (rank() over (like_tasks order by run_s) - 0.5) / count(*) over like_tasks as place
    from batched
    window like_tasks as (partition by run_id, category, batch)
),

slow as (
    select run_id, host_label
    from compared
    group by run_id, host_label, working_hosts
    having
        median(quotient(run_s, usual_s)) >= threshold('slow_host.times')
        -- Among many hosts, some draw long tasks by chance. Their mean place, from 0 to 1, has a known spread, and
        -- the luckiest of n hosts lies about sqrt(2 ln n) deviations out.
        and (sum(millionths(place)) / 1e6 / count(*) - 0.5) * sqrt(12 * count(*)) >= sqrt(2 * ln(working_hosts)) + 1.5
    qualify count(*) over (partition by run_id) <= working_hosts / 2
)

select run_id, task_id, attempt, host_label, run_s, elsewhere_s as usual_s, not_below_zero(run_s - elsewhere_s) as delay_s
from (
    select
        *,
        coalesce(median(run_s) filter (is_slow is null) over (partition by run_id, category, batch), usual_s) as elsewhere_s
    from compared
    semi join slow using (run_id)
    left join (select *, true as is_slow from slow) using (run_id, host_label)
)
where is_slow
