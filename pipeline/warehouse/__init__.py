"""Parquet to DuckDB: the SQL models, and the folder that holds the result."""
