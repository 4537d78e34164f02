-- The most by which a count of tasks or workers can rise in so many seconds: many times the fastest rate known, with a
-- minute more for clocks that differ.
create macro most_events(seconds) as 1e5 * (seconds + 60);

-- The same for bytes.
create macro most_bytes(seconds) as 1e11 * (seconds + 60);

-- The most execute time that results can bring. A task that had its slot before these seconds may have run for the
-- manager's whole life, and any other for no longer than they last. Twice that, and some hours, allows for the rest.
create macro most_execute_us(seconds, age_s, slots_before, results) as
2e6 * (slots_before * age_s + least(results, 1e6) * seconds + 3 * 3600);

-- Whether a counter has fallen too far for two clocks that differ to explain it.
create macro has_collapsed(earlier, later) as later < earlier / 2;

-- No manager is taken to have run for longer.
create macro longest_run_s() as 2 * 366 * 86400;

-- A performance log writes a row at an event only if its last is some seconds old: 5 at most, and a little to spare.
create macro log_pause_us() as 6e6;

create macro hour_us() as 3600000000;

-- How far one clock is ahead of another, or 0 where they differ by so little that both are taken at their word.
create macro clock_error_us(ahead_us) as if(abs(ahead_us) > 300_000_000, ahead_us, 0);
