-- The severity that a value has reached, or NULL below them all. A rule without some level passes NULL for it.
create macro grade(measured, note, warning, critical) as case
    when measured >= critical then 'critical'
    when measured >= warning then 'warning'
    when measured >= note then 'note'
end;

-- The severity of a cause by the time that it cost its run.
create macro grade_cost(cost_s, wall_s) as case
    when cost_s >= greatest(threshold('cost.warning') * wall_s, threshold('cost.warning_min_s')) then 'warning'
    when cost_s >= greatest(threshold('cost.note') * wall_s, threshold('cost.min_s')) then 'note'
end;

-- An option as the run's own system spells it, in backticks.
create macro option_for(system, work_queue, taskvine) as '`' || if(system = 'taskvine', taskvine, work_queue) || '`';

-- The opening of advice that a larger pool is no cure, unless the what-if on the same page says that it is.
create macro no_use_scaling(would_help) as if(would_help, '', 'More workers alone will not help. ');

-- A clause on one resource, if waiting tasks ask for more of it than a worker has.
create macro shortfall(asked, offered, unit) as case when asked > offered then
    format('they ask for {} {}, and workers have {}', readable_number(asked), unit, readable_number(offered))
end;

-- A user's text inside a sentence. Each kind has its own marks, which the text itself may not hold, so that a page
-- can find and mask every name.
create macro marked(opening, name, closing) as opening || regexp_replace(name, '[“”«»‹›"`]', '''', 'g') || closing;
create macro named_category(category) as marked('“', category, '”');
create macro named_file(file) as marked('«', file, '»');
create macro named_host(host_label) as marked('‹', host_label, '›');

-- A few of `total` things: "a", "a and b", "a, b, c and 4 more".
create macro some_of(items, total) as case
    when total > len(items) then format('{} and {:,} more', array_to_string(items, ', '), total::bigint - len(items))
    when len(items) > 1 then array_to_string(items[:-2], ', ') || ' and ' || items[-1]
    else items[1]::text
end;

create macro named_tasks(task_ids, total) as if(total = 1, 'task ', 'tasks ') || some_of(task_ids, total);

create macro named_hosts(host_labels) as
some_of(list_transform(host_labels[:3], lambda host_label: named_host(host_label)), len(host_labels));

-- " in the category “x”", or nothing for tasks that were given none.
create macro in_category(category) as coalesce(' in the category ' || named_category(nullif(category, 'default')), '');

-- Whether most of a span lies after a moment. It does if the moment was never seen.
create macro is_mostly_after(begins_at, ends_at, moment) as
coalesce(moment <= begins_at + (ends_at - begins_at) / 2, true);
