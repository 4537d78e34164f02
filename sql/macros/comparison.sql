-- The limits by which runs are compared. The compare page's script gets them from here too.
create macro comparison_limit(name) as case name
    when 'same' then 0.05  -- Task counts, or start-up times, that differ by no more than this share are the same.
    when 'same_pool' then 0.15  -- Pools whose sizes are this close are repeats of one experiment.
    when 'pays' then 1.25  -- More workers pay while a doubling makes the run this many times faster.
    when 'like_work' then 1.25  -- An earlier run did like work if it had at most this many times more or fewer tasks.
end;

-- Whether a figure is markedly above or below another; false if either is unknown.
create macro is_changed(figure, usual) as coalesce(
    figure > usual * threshold('comparison.change') or usual > figure * threshold('comparison.change'), false
);
