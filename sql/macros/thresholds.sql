-- The value of a threshold, by its dotted name in `thresholds`.
create macro threshold(wanted) as coalesce(
    (select known.value from thresholds as known where known.name = wanted),
    error('There is no threshold named ' || wanted)
);
