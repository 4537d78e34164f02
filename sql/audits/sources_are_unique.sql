-- A raw file is read once, or its records would outlive it.
select path from stored_files group by path having count(*) > 1
