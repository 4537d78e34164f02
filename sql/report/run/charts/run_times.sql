-- Run times in the eight categories that took most time, in 48 classes of equal width on a logarithmic scale.
-- requires: attempts
-- follows from: attempts, task_categories
with largest as (
    select run_id, category, row_number() over (partition by run_id order by run_s desc, category) as place
    from task_categories
    qualify place <= 8
),

timed as (
    select
        attempts.run_id, place, largest.category, drawn_outcome(outcome, counted_as) as state,
        ln(greatest(run_s, 0.001)) as x
    from attempts
    inner join largest on attempts.run_id = largest.run_id and attempts.category is not distinct from largest.category
    where not is_library and finished_at is not null and state in ('succeeded', 'failed')
),

-- At least a factor of four, so that tasks which are alike look it.
scales as (
    select run_id, greatest(max(x) - min(x), ln(4)) / 47 as width, (min(x) + max(x)) / 2 - 24 * width as low
    from timed
    group by run_id
)

select
    run_id,
    place,
    round(exp(low + width * floor((x - low) / width)), 5) as from_s,
    state,
    round(exp(low + width * (floor((x - low) / width) + 1)), 5) as to_s,
    category,
    round(exp(low), 5) as shortest_s,
    round(exp(low + 48 * width), 5) as longest_s,
    count(*) as attempts
from timed
inner join scales using (run_id)
group by all
