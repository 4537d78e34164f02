-- Much of the work is TaskVine making again the temporary files that it lost.
-- incremental: run_id
-- requires: int_setbacks
with judged as (
    select *, share_of(tasks_recovery, tasks_done) as share
    from run_totals
    semi join changed_runs using (run_id)
    where tasks_recovery >= threshold('recovery_loop.min_tasks') and tasks_done > 0
),

episodes as (
    select run_id, min(begins_at) as episode_start_at, max(ends_at) as episode_end_at
    from int_spans
    semi join judged using (run_id)
    where tasks_recovery > 0
    group by run_id
)

select
    run_id,
    grade(
        share, threshold('recovery_loop.note'), threshold('recovery_loop.warning'), threshold('recovery_loop.critical')
    ) as severity,
    if(severity = 'note', 'time', 'work') as concern,
    'Lost files are made again and again' as title,
    concat_ws(
        ' ',
        format(
            '{:,} of {:,} results ({}) were recovery tasks, which remake temporary files.',
            least(tasks_recovery, tasks_done), tasks_done, readable_share(share)
        ),
        case
            when workers_removed = 0 then 'No worker left, so the files vanished from workers that stayed.'
            else format('The run lost {}.', readable_count(nullif(workers_departed, 0), 'worker'))
        end
    ) as evidence,
    concat_ws(
        ' ',
        case when workers_removed = 0 then 'Give workers more `--disk`, and check that they can reach each other.' end,
        'Keep copies by tuning `temp-replica-count` to 2 or more, or save costly files with `declare_file` '
        || 'in place of `declare_temp`.'
    ) as advice,
    share * task_hours as hours_lost,
    'eviction' as lost_to,
    case when has_shutdown_record and tasks_unfinished = 0 then share * makespan_s end as saving_s,
    'Had no file been lost' as supposing,
    share * wall_s as cost_s,
    'tasks_so_far' as chart,
    episode_start_at, episode_end_at
from judged
left join episodes using (run_id)
