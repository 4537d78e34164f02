"""Open the published warehouse for reading."""

import re
from pathlib import Path

import duckdb

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store.location import existing_database

_INTERNAL_NAME = re.compile(r"\b(?:stg|int|stored|changed)_\w|named_paths|replay_clusters", re.IGNORECASE)
_DRAFT = {
    "storage_compatibility_version": "v1.4.0",
    "default_block_size": "65536",
    # A draft that does not finish is thrown away, so it needs no log on disk until it is published.
    "fsync_mode": "none",
    "checkpoint_threshold": "1TB",
}


def open_warehouse(settings: Settings) -> duckdb.DuckDBPyConnection:
    """A read-only connection, which neither blocks a build nor sees half of one."""
    database = existing_database(settings)
    try:
        # An absolute path, because DuckDB gives a meaning to prefixes such as "md:" and "~".
        return reach_internals(duckdb.connect(database.absolute(), read_only=True, config=duckdb_limits(settings)))
    except duckdb.Error as error:
        raise UserError(f"Cannot open {database}: {str(error).splitlines()[0]}") from None


def reach_internals(con: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Let a connection name the internal tables plainly. A new cursor needs this again."""
    return con.execute("set search_path = 'main,internal'")


def prepare_for_user(con: duckdb.DuckDBPyConnection, query: str) -> None:
    """Keep internal tables out of `show tables`, but let a query that names one, as a model does, find it."""
    if _INTERNAL_NAME.search(query):
        reach_internals(con)
    else:
        con.execute("reset search_path")


def connect_to_draft(draft: Path, settings: Settings) -> duckdb.DuckDBPyConnection:
    # Parts never change, so their footers can be kept. ALP-RD takes long to try on each column, and never wins.
    tuning = "set global parquet_metadata_cache = true; set disabled_compression_methods = 'alprd'"
    return duckdb.connect(draft, config=_DRAFT | duckdb_limits(settings)).execute(tuning)


def duckdb_limits(settings: Settings) -> dict[str, str | bool | int | float | list[str]]:
    limits = {"threads": settings.jobs, "memory_limit": settings.memory and f"{settings.memory}B"}
    return {name: value for name, value in limits.items() if value}
