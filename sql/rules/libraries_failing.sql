-- TaskVine libraries exit, or are sent to workers and never start.
-- incremental: run_id
-- requires: int_setbacks
with starts as (
    select
        run_id,
        count(*) as sent_to,
        count(*) filter (libraries_started > 0) as started_on,
        -- Old logs do not say that a library started, so a call that came back counts too.
        count(*) filter (
            libraries_started = 0 and attempts_succeeded = 0 and connected_s >= threshold('libraries_failing.start_s')
        ) as stuck_on
    from workers
    semi join changed_runs using (run_id)
    where libraries_sent > 0
    group by run_id
),

judged as (
    select
        *,
        greatest(
            case when libraries_exited >= threshold('libraries_failing.min_exits') then
                libraries_exited / greatest(coalesce(sent_to, workers_joined), 1)
            end,
            case when started_on > 0 or tasks_succeeded = 0 then stuck_on / sent_to end
        ) as share
    from run_totals
    semi join changed_runs using (run_id)
    left join starts using (run_id)
    where share >= threshold('libraries_failing.share')
)

select
    run_id,
    if(tasks_succeeded = 0, 'critical', 'warning') as severity,
    'work' as concern,
    'Libraries are failing' as title,
    concat_ws(
        ' ',
        'Libraries ' || concat_ws(
            ', and ',
            'exited ' || readable_count(nullif(libraries_exited, 0), 'time')
            || if(sent_to is null, coalesce(' on ' || readable_count(workers_joined, 'worker'), ''), ''),
            case when started_on < sent_to then
                format('started on {:,} of {}', started_on, readable_count(sent_to, 'worker'))
            end
        ) || '.',
        if(tasks_succeeded = 0, 'No task succeeded.', format(
            'Of the tasks themselves, {:,} succeeded and {} failed.',
            tasks_succeeded, if(tasks_unsuccessful = 0, 'none', format('{:,}', tasks_unsuccessful))
        ))
    ) as evidence,
    'A worker runs no function call until its library is up. Read the library''s log, which the manager fetches '
    || 'when `watch-library-logfiles` is tuned to 1: look for a missing module, environment or input.' as advice,
    if(has_task_detail, 'workers_over_time', 'tasks_so_far') as chart
from judged
