-- What each run's findings come to, and where it stands now. `state`, `heard_ago_s` and `status` follow the clock
-- of whoever asks; the other columns do not. One row per run.
-- materialized: view
with clocked as (
    select *, make_timestamp(epoch_us(now())) as asked_at from int_verdicts
)

select
    run_id,
    if(
        archive_state = 'running' and asked_at <= silent_from_at, 'running', quiet_state
    ) as state,  -- running if heard within the last 30 minutes; else ended, or last seen with work left.
    seconds_between(last_seen_at, asked_at) as heard_ago_s,  -- Time from the run's last record until now.
    concat_ws(
        ' ',
        case state when 'running' then 'Running, heard' when 'ended' then 'Ended' else 'Last heard' end,
        readable_duration(round(heard_ago_s)), 'ago', work_left
    ) || coalesce(
        case when state = 'running' and heard_ago_s < time_left_high_s then format(
            '; {} to {} to go',
            readable_duration(round(not_below_zero(time_left_low_s - heard_ago_s))),
            readable_duration(ceil(time_left_high_s - heard_ago_s))
        ) end,
        ''
    ) || '.' as status,  -- The state, how long ago the run was heard, and the time to go if it is running, in one sentence.
    * exclude (run_id, last_seen_at, silent_from_at, work_left, asked_at)
from clocked
