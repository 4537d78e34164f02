-- The round step, in seconds, that cuts a run into at most 150 steps. A catalog holds thousands of runs, heard once
-- a minute, so those get no more than 3 * sqrt(snapshots), unless they have only a few, or a log.
create macro timeline_step_s(seen_s, snapshots, has_log) as coalesce(
    list_filter(
        [
            0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 600, 900, 1200, 1800,
            3600, 7200, 10800, 21600, 43200
        ],
        lambda step_s: seen_s <= step_s * if(
            has_log or snapshots <= 16 or seen_s < 30 * snapshots, 150, least(3 * sqrt(snapshots), 150)
        )
    )[1],
    86400 * ceil(seen_s / 86400 / 150)
);

-- The longest wait for the next snapshot over which a snapshot's gauges still stand. A longer one is a gap.
create macro longest_silence_s(format, is_full, mean_spacing_s) as case
    -- A log gets a row when something happens, so its silence means that nothing did.
    when format in ('performance_log', 'transactions_log') then 7 * 86400
    -- History holds every update, and the catalog drops a manager after 30 minutes without one.
    when format = 'history' and is_full then 1800
    -- A lean update often changes nothing, and then leaves no trace. A missing day must still show.
    when format = 'history' then 23 * 3600
    -- Polls come as often as somebody chose, perhaps once a night.
    else least(greatest(1800, 2.5 * mean_spacing_s), 25 * 3600)
end;

-- How far a moment lies through a stretch of time, from 0 to 1; NULL if the stretch has no length.
create macro fraction_at(moment, begins_at, ends_at) as
quotient(seconds_between(begins_at, least(moment, ends_at)), seconds_between(begins_at, ends_at));

-- The part of a counter's increase between two such fractions. Parts are whole numbers and add up exactly.
create macro part_of(increase, from_fraction, to_fraction) as
round(increase * to_fraction) - round(increase * from_fraction);

-- An amount in millionths. Sums of whole numbers do not depend on the order in which they are taken.
create macro millionths(amount) as round(amount * 1e6);

-- The gauges that are followed over time.
create macro span_gauges() as [
    'workers_connected', 'workers_busy', 'workers_idle', 'workers_able',
    'tasks_waiting', 'tasks_on_workers', 'tasks_running', 'tasks_with_results',
    'cores_total', 'cores_inuse', 'gpus_total', 'gpus_inuse', 'memory_total', 'memory_inuse',
    'disk_total', 'disk_inuse', 'inuse_cache', 'capacity_tasks', 'capacity_weighted', 'capacity_instantaneous'
];

-- Those of them that a transactions log does not tell.
create macro manager_gauges() as [
    'workers_able', 'gpus_total', 'inuse_cache', 'capacity_tasks', 'capacity_weighted', 'capacity_instantaneous'
];

-- The manager's counters that are followed over time.
create macro span_counters() as [
    'tasks_submitted', 'tasks_dispatched', 'tasks_done', 'tasks_failed', 'tasks_successful', 'tasks_cancelled',
    'tasks_exhausted_attempts', 'tasks_recovery',
    'workers_joined', 'workers_removed', 'workers_lost', 'workers_released', 'workers_idled_out', 'workers_fast_aborted',
    'time_polling', 'time_send', 'time_receive', 'time_status_msgs', 'time_internal', 'time_application',
    'time_workers_execute', 'time_workers_execute_good', 'time_workers_execute_exhaustion',
    'bytes_sent', 'bytes_received'
];

-- What those counters mean once libraries, cancellations, retries and idle workers are told from failures and losses.
create macro outcome_counters() as ['tasks_returned', 'tasks_succeeded', 'tasks_unsuccessful', 'workers_departed'];

-- Every column of `int_spans` that is an increase.
create macro span_increases() as span_counters() || outcome_counters() || ['execute_us', 'good_us'];

-- Whether a span's application time is really the start-up. That is credited to the application when it first waits,
-- which may be long after a log opened.
create macro is_startup_credit(application_us, span_s, done_so_far) as
done_so_far = 0 and application_us / 1e6 > span_s + 1;

-- A ratio within a step of a timeline. Nobody knows how things went during a gap.
create macro step_ratio(numerator, denominator, is_gap) as
case when not is_gap then quotient(numerator, denominator) end;

-- A gauge's integral with a correction, if there is one. Rounding lets equal amounts cancel exactly.
create macro corrected(integral, more) as not_below_zero(round(integral + coalesce(more, 0), 6));

-- A span's highest reading, or its corrected mean if that is higher, as a whole number.
create macro peak_of(peak, integral, more, span_s) as
ceil(round(not_below_zero(greatest(peak, quotient(integral + more, span_s))), 2))::float;

-- Every task submitted is unfinished, done or cancelled, once. What is over is a retry or a library.
create macro surplus_tasks(submitted, unfinished, done, cancelled) as
coalesce(unfinished + done + coalesce(cancelled, 0) - submitted, 0);

-- A mean number of tasks as a count, of at least 1.
create macro whole_tasks(mean) as try_cast(greatest(1, round(mean)) as bigint);
