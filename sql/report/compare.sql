-- What `queuescope compare` says about the runs with the ids $ids, best first. One row per run.
with compared as (
    select * exclude (label, makespan_s, startup_s, tail_s) from compare_runs($ids)
),

listed as (
    select run_id, list(
        struct_pack(rule, concern, severity, title, evidence, advice, saving, saving_s) order by rank
    ) as listed_findings
    from findings
    semi join compared using (run_id)
    group by run_id
),

addresses as (
    select run_id, json_group_object(host_label, host) as addresses from hosts semi join compared using (run_id) group by run_id
),

run_times as (
    select run_id, list(
        struct_pack(category, tasks, run_s, min_run_s, p25_run_s, median_run_s, p75_run_s, p95_run_s, max_run_s) order by category
    ) as listed_categories
    from task_categories
    semi join compared using (run_id)
    group by run_id
)

select to_json(run) as run
from (
    select
        label,
        runs.* exclude (label),
        compared.* exclude (run_id),
        coalesce(listed_findings, []) as finding_details,
        coalesce(listed_categories, []) as categories,
        addresses,
        list_filter([
            if(is_changed(tasks_succeeded, first(tasks_succeeded) over ranked), 'tasks_succeeded', null),
            if(is_changed(tasks_unsuccessful, first(tasks_unsuccessful) over ranked), 'tasks_unsuccessful', null),
            if(is_changed(mean_task_s, first(mean_task_s) over ranked), 'mean_task_s', null),
            if(is_changed(tasks_at_once, first(tasks_at_once) over ranked), 'tasks_at_once', null),
            if(is_changed(workers_joined, first(workers_joined) over ranked), 'workers_joined', null),
            if(is_changed(workers_departed, first(workers_departed) over ranked), 'workers_departed', null),
            -- A manager with time to spare is no cause of a difference, and neither are a few bytes.
            if(abs(manager_busy_share - first(manager_busy_share) over ranked) >= 0.25, 'manager_busy_share', null),
            if(is_changed(greatest(bytes_per_task, 1e6), greatest(first(bytes_per_task) over ranked, 1e6)), 'bytes_per_task', null)
        ], lambda name: name is not null) as differs_in
    from compared
    inner join runs using (run_id)
    left join listed using (run_id)
    left join addresses using (run_id)
    left join run_times using (run_id)
    window ranked as (order by place)
) as run
order by place
