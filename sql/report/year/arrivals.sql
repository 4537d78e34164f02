-- Up to 100 owners who are new in the year, and as many of the year before who had no run in it.
with moves as (
    select year, owner, is_new, core_hours_allocated from usage_by_owner_yearly where is_new
    union all by name
    select year + 1 as year, owner, false as is_new, core_hours_allocated
    from usage_by_owner_yearly as before
    anti join usage_by_owner_yearly as now on now.year = before.year + 1 and now.owner = before.owner
    where owner is not null
)

select year, owner, is_new, count(*) over (partition by year, is_new) as in_all
from moves
qualify row_number() over (partition by year, is_new order by core_hours_allocated desc nulls last, owner) <= 100
order by core_hours_allocated desc nulls last, owner
