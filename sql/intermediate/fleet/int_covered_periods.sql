-- The periods of which the archive knows, from any source. A silence of up to half an hour does not end one, since the
-- catalog lists a silent manager for that long. One row per period.
with heard as (
    select begins_at, ends_at, true as is_manager from int_stretches
    union all by name
    select begins_at, ends_at, false as is_manager from int_service_hours
),

marked as (
    select
        *,
        coalesce(begins_at > max(ends_at) over earlier + interval 30 minutes, true) as is_first
    from heard
    window earlier as (order by begins_at, ends_at rows between unbounded preceding and 1 preceding)
),

periods as (
    select
        min(begins_at) as heard_from,
        max(ends_at) as heard_until,
        min(begins_at) filter (is_manager) as managers_from,
        max(ends_at) filter (is_manager) as managers_until
    from (select *, sum(is_first::int) over (order by begins_at, ends_at) as period from marked)
    group by period
),

-- The minutes in which only services were heard, at either end, do not dilute that hour's managers.
trimmed as (
    select
        if(share_half_an_hour(heard_from, managers_from), managers_from, heard_from) as begins_at,
        if(share_half_an_hour(managers_until, heard_until), managers_until, heard_until) as ends_at
    from periods
)

select
    begins_at,
    -- An instant is given a length, so that an hour which has nothing else has a mean.
    greatest(ends_at, greatest(begins_at, date_trunc('hour', ends_at)) + interval 1 microsecond) as ends_at
from trimmed
