-- Text as part of a run's label: on one line, with no network address, and with its middle left out if it is long.
-- The sign # is kept for numbering the runs that nothing else tells apart.
create macro label_text(text) as regexp_replace(
    regexp_replace(
        regexp_replace(text, '[\s\p{Cc}#]+', ' ', 'g'),
        '\d{1,3}(\.\d{1,3}){3}|(?i:([0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4}|([0-9a-f]{1,4}:)+:[0-9a-f:]*[0-9a-f]\b)', '[address]', 'g'
    ),
    '^(.{19}).{2,}(.{20})$', '\1…\2'
);
