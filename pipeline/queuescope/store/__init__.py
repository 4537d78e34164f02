"""The warehouse on disk: Parquet parts, the manifest, migrations and publishing."""
