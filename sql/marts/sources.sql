-- Each raw file, and what came of reading it. A tar or zip archive is one source. One row per file.
-- materialized: view
with contents as (
    select
        path,
        string_agg(distinct format, ', ' order by format) filter (status != 'ignored') as formats_read,
        min(format) as any_format,
        bool_or(status = 'read') as is_read,
        bool_or(status = 'failed') as has_failed,
        count(*) as documents,
        sum(records) as records
    from stored_documents
    group by path
),

troubles as (
    select path, count(*) as problems from problems group by path
)

select
    path,
    coalesce(formats_read, any_format) as format,  -- Recognised by content; an archive may list several.
    case
        when is_missing then 'missing' when is_read then 'read' when has_failed then 'failed' else 'ignored'
    end as status,  -- read; failed; ignored, as something else; or missing: gone or unreadable, with its rows kept.
    bytes,  -- Size of the file on disk.
    modified_at,  -- When the file last changed, UTC.
    coalesce(documents, 0) as documents,  -- Files inside an archive; 1 for any other file.
    coalesce(records, 0)::bigint as records,  -- Records read from the file, copies included.
    coalesce(problems, 0) as problems  -- The file's rows in `problems`.
from stored_files
left join contents using (path)
left join troubles using (path)
left join stored_absences using (path)
