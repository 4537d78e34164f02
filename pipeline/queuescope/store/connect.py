"""Open the published warehouse for reading, wherever it now is and whichever release wrote it."""

import contextlib
import re
import tempfile
from pathlib import Path

import duckdb

from queuescope import __version__
from queuescope.config import Settings
from queuescope.errors import UserError, first_line
from queuescope.models.schema import REACH_INTERNALS
from queuescope.sources.scan import stored_path
from queuescope.store import ledger
from queuescope.store.draft import copy_database, refuse_later_format
from queuescope.store.engine import duckdb_limits
from queuescope.store.location import FORMAT, existing_database, identity

_INTERNAL_NAME = re.compile(r"\b(?:stg|int|stored|changed)_\w|named_paths|replay_clusters", re.IGNORECASE)

# While any connection to a path is open, DuckDB gives the next one the same database, though a build has replaced it.
_first_opened: dict[Path, list[int]] = {}


def open_warehouse(settings: Settings) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the last build, which neither blocks a build nor sees half of one."""
    named = existing_database(settings)
    database = named.parent.resolve() / named.name  # DuckDB gives a meaning to prefixes such as "md:" and "~".
    try:
        con = _connect(database, settings)
        built = ledger.facts(con)
        refuse_later_format(built["store_format"], settings.warehouse)
        is_this_release = (built["store_format"], built["version"]) == (FORMAT, __version__)
        if not is_this_release or built["folder"] != stored_path(str(database.parent)):
            from queuescope.store.refresh import refreshed

            con.close()
            con = _connect(refreshed(settings, is_this_release), settings)
        return reach_internals(con)
    except (duckdb.Error, ValueError) as error:
        raise UserError(f"Cannot open {named}: {first_line(error)}") from None


def _connect(database: Path, settings: Settings) -> duckdb.DuckDBPyConnection:
    """To the file itself or, when a session that may write has locked it, to a nameless copy."""
    if _first_opened.setdefault(database, identity(database)) == identity(database):
        with contextlib.suppress(duckdb.IOException, duckdb.ConnectionException):
            return duckdb.connect(database, read_only=True, config=duckdb_limits(settings))
    with tempfile.TemporaryDirectory(prefix="queuescope-") as folder:
        return duckdb.connect(
            copy_database(database.parent, Path(folder)), read_only=True, config=duckdb_limits(settings)
        )


def reach_internals(con: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Let a connection name the internal tables plainly. A new cursor needs this again."""
    return con.execute(REACH_INTERNALS)


def prepare_for_user(con: duckdb.DuckDBPyConnection, query: str) -> None:
    """Keep internal tables out of `show tables`, but let a query that names one, as a model does, find it."""
    if _INTERNAL_NAME.search(query):
        reach_internals(con)
    else:
        con.execute("reset search_path")
