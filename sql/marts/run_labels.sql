-- A short name for each run that no other run has. It is the project, followed where runs share one by the part of
-- the log's path that differs, and then by the start to the day, minute or second. One row per run.
with named as (
    select run_id, started_at, path, label_text(coalesce(nullif(trim(project), ''), 'unnamed')) as name
    from run_totals
    left join int_run_paths using (run_id)
),

pieces as (
    select
        run_id,
        name,
        count(*) over (partition by name) as namesakes,
        generate_subscripts(string_split(path, '/'), 1) as depth,
        unnest(string_split(path, '/')) as piece
    from named
    where path is not null
),

-- A piece tells nothing if every namesake has it, or if it only says that this is a log, or when it was written.
telling as (
    select run_id, name, depth, label_text(regexp_replace(piece, '(\.(wqlog|log|perf|stats|txt|tr|txn))+$', '')) as words
    from pieces
    where not regexp_full_match(
        words, '|vine-run-info|vine-logs|most-recent|logs?|performance|transactions|stats|tr|\d{4}-\d\d-\d\dT[\d:]{6,8}.*'
    )
    qualify words != name and count(distinct run_id) over (partition by name, words) < namesakes
),

endings as (
    select run_id, name, length, array_to_string(all_words[-length:], '/') as place
    from (select run_id, name, list(words order by depth) as all_words from telling group by run_id, name)
    cross join (values (1), (2), (3)) as lengths (length)
),

-- The fewest pieces, counted from the end of the path, that tell most of the namesakes apart.
best_lengths as (
    select name, length
    from endings
    group by name, length
    qualify row_number() over (partition by name order by count(distinct place) desc, length) = 1
),

placed as (
    select run_id, started_at, concat_ws(' ', name, place) as stem
    from named
    left join (select run_id, place from endings semi join best_lengths using (name, length)) using (run_id)
),

-- A later run changes the label only of a lone namesake, or of one that started on the same day.
dated as (
    select
        run_id,
        concat_ws(' ', stem, case 1
            when count(*) over (partition by stem) then null
            when count(*) over (partition by stem, started_at::date) then strftime(started_at, '%Y-%m-%d')
            when count(*) over (partition by stem, date_trunc('minute', started_at))
                then strftime(started_at, '%Y-%m-%d %H:%M')
            else strftime(started_at, '%Y-%m-%d %H:%M:%S')
        end) as wanted
    from placed
)

select
    run_id,
    case
        when count(*) over (partition by wanted) = 1 then wanted
        else wanted || ' #' || row_number() over (partition by wanted order by run_id)
    end as label  -- Short, unique name for people: the project, with whatever tells the run from its namesakes.
from dated
