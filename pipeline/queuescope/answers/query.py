"""A user's own SQL, for the command line and the library alike."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import duckdb

from queuescope.config import Settings
from queuescope.errors import UserError, first_line
from queuescope.quoting import quote_name
from queuescope.store.connect import open_warehouse, prepare_for_user

if TYPE_CHECKING:
    import polars as pl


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


def as_frame(rows: duckdb.DuckDBPyRelation | None) -> "pl.DataFrame":
    """polars cannot take an interval, such as one time less another, so that travels as microseconds."""
    import polars as pl

    if rows is None:
        return pl.DataFrame()
    intervals = [place for place, type in enumerate(rows.types) if type.id == "interval"]
    if intervals:
        values = (f"epoch_us(#{n + 1})" if n in intervals else f"#{n + 1}" for n in range(len(rows.columns)))
        rows = rows.project(
            ", ".join(f"{v} as {quote_name(name)}" for v, name in zip(values, rows.columns, strict=True))
        )
    try:
        frame: pl.DataFrame = rows.pl()
    except pl.exceptions.PolarsError as error:
        raise UserError(f"A data frame cannot hold one of these columns; cast it: {first_line(error)}") from None
    return frame.with_columns(pl.nth(intervals).cast(pl.Duration("us")))


def without_semicolon(query: str) -> str:
    """The query up to its closing semicolon. DuckDB cannot nest a statement that has a comment after that."""
    text = query.encode()
    for offset, kind in reversed(duckdb.tokenize(query)):
        if text.startswith(b";", offset):
            text = text[:offset]
        elif kind != duckdb.token_type.comment:
            break
    return text.decode()
