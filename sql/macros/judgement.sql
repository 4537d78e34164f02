-- The severity that a value has reached, or NULL below them all. A rule without some level passes NULL for it.
create macro grade(measured, note, warning, critical) as case
    when measured >= critical then 'critical'
    when measured >= warning then 'warning'
    when measured >= note then 'note'
end;

-- An option as the run's own system spells it, in backticks.
create macro option_for(system, work_queue, taskvine) as '`' || if(system = 'taskvine', taskvine, work_queue) || '`';

-- A sentence on one resource, if waiting tasks ask for more of it than a worker has.
create macro shortfall(asked, offered, unit) as case when asked > offered then
    format(
        'A waiting task asks for {} {} on average; workers have {}.', readable_number(asked), unit, readable_number(offered)
    )
end;

-- A user's text inside a sentence. Each kind has its own marks, which the text itself may not hold, so that a page
-- can find and mask every name.
create macro marked(opening, name, closing) as opening || regexp_replace(name, '[“”«»‹›"`]', '''', 'g') || closing;
create macro named_category(category) as marked('“', category, '”');
create macro named_file(file) as marked('«', file, '»');
create macro named_host(host_label) as marked('‹', host_label, '›');
