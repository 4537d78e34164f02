"""Open the published warehouse for reading."""

import duckdb

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store.location import existing_database


def open_warehouse(settings: Settings) -> duckdb.DuckDBPyConnection:
    """A read-only connection, which neither blocks a build nor sees half of one."""
    database = existing_database(settings)
    try:
        # An absolute path, because DuckDB gives a meaning to prefixes such as "md:" and "~".
        return duckdb.connect(database.absolute(), read_only=True, config=duckdb_limits(settings))
    except duckdb.Error as error:
        raise UserError(f"Cannot open {database}: {str(error).splitlines()[0]}") from None


def duckdb_limits(settings: Settings) -> dict[str, str | bool | int | float | list[str]]:
    limits = {"threads": settings.jobs, "memory_limit": settings.memory and f"{settings.memory}B"}
    return {name: value for name, value in limits.items() if value}
