-- A number for reading: 0.27, 2.5, 19, 4,586.
create macro readable_number(number) as format(
    if(abs(number) < 9.95, '{:.2g}', '{:,.0f}'), round(number::double, 4)
);

-- A count with its noun: 1 task, 4,586 tasks.
create macro readable_count(number, noun) as format(
    if(round(number) = 1, '{:,.0f} {}', '{:,.0f} {}s'), number::double, noun
);

-- A fraction as a percentage that never rounds to all or nothing: 0.4%, 97%, 99.9%.
create macro readable_share(fraction) as case
    when fraction > 0 and fraction < 0.0005 then '<0.1%'
    when fraction >= 0.9995 and fraction < 1 then '>99.9%'
    when fraction > 0.994 and fraction < 1 then format('{:.1f}%', 100 * fraction::double)
    when fraction > 0 and fraction < 0.0995 then format('{:g}%', round(100 * fraction::double, 1))
    else format('{:,.0f}%', 100 * fraction::double)
end;

-- Seconds in the unit that suits them: 27 ms, 2.5 s, 62 min, 24 h, 19 d.
create macro readable_duration(seconds) as case
    when seconds >= 172800 then readable_number(seconds / 86400) || ' d'
    when seconds >= 7200 then readable_number(seconds / 3600) || ' h'
    when seconds >= 120 then readable_number(seconds / 60) || ' min'
    when seconds > 0 and seconds < 0.1 then readable_number(seconds * 1000) || ' ms'
    else readable_number(seconds) || ' s'
end;

-- Bytes in decimal units: 512 B, 2.1 MB, 74 GB. Memory and disk fields are in units of 2^20 bytes.
create macro readable_bytes(bytes) as case
    when bytes >= 999.5e9 then readable_number(bytes / 1e12) || ' TB'
    when bytes >= 999.5e6 then readable_number(bytes / 1e9) || ' GB'
    when bytes >= 999.5e3 then readable_number(bytes / 1e6) || ' MB'
    when bytes >= 999.5 then readable_number(bytes / 1e3) || ' kB'
    else readable_number(bytes) || ' B'
end;
