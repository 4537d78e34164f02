-- From when to when the catalog's records should reach. A server writes a day's checkpoint together with the first line
-- of its log, so a checkpoint with no log is a day that is missing. One row, of NULLs without a catalog.
-- materialized: view
with history_files as (
    select unnest(regexp_extract(
        concat_ws('/', path, member), '(\d{4})/(\d{1,3})\.(ckpt|log)[.\w]*$', ['year', 'day_of_year', 'kind']
    ))
    from stored_documents
),

lost_days as (
    select make_date(year::int, 1, 1) + day_of_year::int as day
    from history_files
    where kind != ''
    group by year, day_of_year
    having bool_and(kind = 'ckpt')
)

select
    min(hour) as begins_at,
    -- A checkpoint's own records reach up to its day.
    greatest(max(hour) + interval 1 hour, max(day) filter (day <= hour + interval 1 hour) + interval 1 day) as ends_at
from (select unnest([min(hour), max(hour)]) as hour from int_covered_hours)
left join lost_days on true
