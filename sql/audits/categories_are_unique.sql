-- A run has one row for each of its named categories.
select run_id, category from categories where category is not null group by all having count(*) > 1
