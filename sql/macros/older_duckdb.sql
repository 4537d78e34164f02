-- DuckDB 2 saves if() in a view as a call to a function that DuckDB 1.4 does not have.
create macro "if"(condition, if_true, if_false) as case when condition then if_true else if_false end;
