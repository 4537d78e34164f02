"""How DuckDB is set up."""

from pathlib import Path

import duckdb

from queuescope import threads
from queuescope.config import Settings

_DRAFT = {
    "storage_compatibility_version": "v1.4.0",
    # Left alone, every checkpoint writes the large tables again to close small holes, and the file doubles.
    "max_vacuum_tasks": "1",
    # A draft that does not finish is thrown away, so it needs no log on disk until it is published.
    "fsync_mode": "none",
    "checkpoint_threshold": "1TB",
}


def connect_to_draft(draft: Path, settings: Settings) -> duckdb.DuckDBPyConnection:
    # Parts never change, so their footers can be kept. ALP-RD takes long to try on each column, and never wins.
    tuning = "set global parquet_metadata_cache = true; set disabled_compression_methods = 'alprd'"
    return duckdb.connect(draft, config=_DRAFT | duckdb_limits(settings)).execute(tuning)


def duckdb_limits(settings: Settings) -> dict[str, str | bool | int | float | list[str]]:
    memory = {"memory_limit": f"{settings.memory}B"} if settings.memory else {}
    return {**threads.duckdb_options(settings.jobs), **memory}


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0]
