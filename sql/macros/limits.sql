-- The most by which a counter can rise in so many seconds. Each rate is many times the fastest known, and the extra
-- minute and hour are for clocks that differ. Of the tasks whose results came in, one that was on a worker before may have
-- run for the manager's whole life, and any other for no longer than these seconds.
create macro most_rise(counter, seconds, age_s, tasks_before, results) as case
    when starts_with(counter, 'time_workers')
        then 2e6 * (least(tasks_before, results) * age_s + least(results, 1e6) * seconds) + 3600e6
    when starts_with(counter, 'bytes') then 1e11 * (seconds + 60)
    -- The readers hold the manager's own time to its age.
    when not starts_with(counter, 'time') then 1e5 * (seconds + 60)
end;

-- Whether a counter has fallen too far for two clocks that differ to explain it.
create macro has_collapsed(earlier, later) as later < earlier / 2;

-- No manager is taken to have run for longer.
create macro longest_run_s() as 2 * 366 * 86400;
