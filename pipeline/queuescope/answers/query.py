"""A user's own SQL, for the command line and the library alike."""

import contextlib
from collections.abc import Iterator

import duckdb

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store.connect import open_warehouse, prepare_for_user


def open_session(settings: Settings) -> duckdb.DuckDBPyConnection:
    con = open_warehouse(settings)
    # The tables are in UTC, so now() must be too. A name that is no table must not find one of our variables.
    con.execute("set timezone = 'UTC'; set python_enable_replacements = false; set enable_progress_bar = false")
    return con


@contextlib.contextmanager
def select(
    con: duckdb.DuckDBPyConnection, query: str, parameters: object = None
) -> Iterator[duckdb.DuckDBPyRelation | None]:
    """Run every statement but the last, whose rows, if it has any, are to be fetched inside the block."""
    try:
        prepare_for_user(con, query)
        yield con.sql(without_semicolon(query), params=parameters)
    except duckdb.Error as error:
        raise UserError(" ".join(str(error).partition("\n\nLINE ")[0].split())) from None


def without_semicolon(query: str) -> str:
    """The query up to its closing semicolon. DuckDB cannot nest a statement that has a comment after that."""
    text = query.encode()
    for offset, kind in reversed(duckdb.tokenize(query)):
        if text.startswith(b";", offset):
            text = text[:offset]
        elif kind != duckdb.token_type.comment:
            break
    return text.decode()
