-- A shade further from zero, so that a half rounds up whatever does the rounding.
create macro past_half(number) as number::double * (1 + 1e-15);

-- A number for reading: 0.27, 2.5, 19, 4,586.
create macro readable_number(number) as format(
    if(abs(number) < 9.95, '{:.2g}', '{:,.0f}'), if(abs(number) < 0.0001, 0, past_half(number))
);

-- A count with its noun: 1 task, 4,586 tasks.
create macro readable_count(number, noun) as format(
    if(round(number) = 1, '{:,.0f} {}', '{:,.0f} {}s'), past_half(number), noun
);

-- A fraction as a percentage that never rounds to all or nothing: 0.4%, 1.5%, 97%, 99.9%.
create macro readable_share(fraction) as case
    when fraction > 0 and fraction < 0.0005 then '<0.1%'
    when fraction >= 0.9995 and fraction < 1 then '>99.9%'
    when abs(fraction) < 0.0995 or fraction > 0.994 and fraction < 1
        then format('{:g}%', round(past_half(1000 * fraction::double)) / 10 + 0)
    else format('{:,.0f}%', past_half(100 * fraction::double))
end;

-- Seconds in the unit that suits them: 27 ms, 2.5 s, 62 min, 24 h, 19 d.
-- The one-item list names the argument, which a macro would otherwise copy and plan twenty times.
create macro readable_duration(seconds) as list_transform(
    list_transform([seconds::double], lambda s: case
        when abs(s) >= 172800 then (s / 86400, ' d')
        when abs(s) >= 7200 then (s / 3600, ' h')
        when abs(s) >= 120 then (s / 60, ' min')
        when abs(s) >= 0.1 or s = 0 then (s, ' s')
        else (s / 0.001, ' ms')
    end),
    lambda scaled: readable_number(scaled[1]) || scaled[2]
)[1];

-- Bytes in decimal units: 512 B, 2.1 MB, 74 GB.
create macro readable_bytes(bytes) as case
    when abs(bytes) >= 999.5e9 then readable_number(bytes / 1e12) || ' TB'
    when abs(bytes) >= 999.5e6 then readable_number(bytes / 1e9) || ' GB'
    when abs(bytes) >= 999.5e3 then readable_number(bytes / 1e6) || ' MB'
    when abs(bytes) >= 999.5 then readable_number(bytes / 1e3) || ' kB'
    else readable_number(bytes) || ' B'
end;
