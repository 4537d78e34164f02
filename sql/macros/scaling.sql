-- Seconds from the first dispatch to the last result. Tasks start at the slower of two paces, the slots' and the
-- manager's, which covers the ramp-up; the last one to start then takes its whole turn. No number of slots
-- shortens the slowest task, which is known to have taken tail_s.
create macro predicted_duration(tasks, task_s, manager_s, tail_s, concurrency) as greatest(
    task_s + manager_s
    + (tasks - 1) * greatest(manager_s, if(concurrency < tasks, (task_s + manager_s) / concurrency, 0)),
    tail_s
);

-- Whether a change shortens a run by enough to be worth making: a tenth.
create macro is_gain(before_s, after_s) as after_s <= 0.9 * before_s;
