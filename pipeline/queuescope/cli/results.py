"""Run a user's SQL, and write rows as a table, CSV, JSON or Parquet."""

import contextlib
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import duckdb

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.quoting import quote_name
from queuescope.store.connect import open_warehouse
from queuescope.text import plain
from queuescope.text_table import table_lines

_COPY_OPTIONS = {"csv": "format csv", "json": "format json, array", "parquet": "format parquet, compression zstd"}
_FLOATS = ("float", "double")


def open_session(settings: Settings) -> duckdb.DuckDBPyConnection:
    con = open_warehouse(settings)
    # The tables are in UTC, so now() must be too. A name that is no table must not find one of our variables.
    con.execute("set timezone = 'UTC'; set python_enable_replacements = false")
    return con


def run_query(con: duckdb.DuckDBPyConnection, query: str, format: str, output: Path | None = None) -> None:
    """Run every statement of `query`, and write the result of the last."""
    # DuckDB does not notice Ctrl-C while the calling thread is busy in a long scan, so that must be another thread.
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(_run_query, con, query, format, output)
        try:
            running.result()
        finally:
            while not wait([running], timeout=0.05).done:
                con.interrupt()


def _run_query(con: duckdb.DuckDBPyConnection, query: str, format: str, output: Path | None) -> None:
    try:
        relation = con.sql(without_semicolon(query))
        if relation is not None:
            write_result(relation, format, output)
        elif output:
            raise UserError(f"The query gives no rows to write to {output}.")
    except duckdb.Error as error:
        cause = " ".join(str(error).partition("\n\nLINE ")[0].split())
        if isinstance(error, duckdb.IOException) and "/parquet/" in cause:
            cause += " If the warehouse was moved, run `queuescope build`."
        raise UserError(cause) from None


def without_semicolon(query: str) -> str:
    """The query up to its closing semicolon. DuckDB cannot nest a statement that has a comment after that."""
    text = query.encode()
    for offset, kind in reversed(duckdb.tokenize(query)):
        if text.startswith(b";", offset):
            text = text[:offset]
        elif kind != duckdb.token_type.comment:
            break
    return text.decode()


def write_result(relation: duckdb.DuckDBPyRelation, format: str, output: Path | None = None) -> None:
    """Print the rows, or replace `output` with them. A query that fails half way writes nothing."""
    if format == "table" and output is None:
        width = os.get_terminal_size().columns if sys.stdout.isatty() else None
        sys.stdout.write(_as_table(relation, width))
        return
    with _draft_of(output) as draft:
        if format == "table":
            draft.write_text(_as_table(relation, None), encoding="utf-8")
        else:
            target = duckdb.ConstantExpression(str(draft))
            _safe_for(format, relation).query("result", f"copy result to {target} ({_COPY_OPTIONS[format]})")


def _as_table(relation: duckdb.DuckDBPyRelation, width: int | None) -> str:
    if relation.columns == ["explain_key", "explain_value"]:  # A query plan is a drawing, not a cell.
        lines = [plain(line) for _, plan in relation.fetchall() for line in plan.splitlines()]
    else:
        lines = table_lines(relation, width)
    return "".join(f"{line}\n" for line in lines)


def _safe_for(format: str, relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """A spreadsheet would run text that starts like a formula, and JSON has no word for NaN or infinity."""
    columns = []
    for position, (name, type) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        value = f"#{position}"
        if format == "csv" and type.id == "varchar":
            value = rf"regexp_replace({value}, '^\s*[=+@-]|^[\t\r]', '''\0')"
        elif format == "json" and type.id in _FLOATS:
            value = f"if(isfinite({value}), {value}, null)"
        columns.append(f"{value} as {quote_name(name)}")
    return relation.project(", ".join(columns))


@contextlib.contextmanager
def _draft_of(output: Path | None) -> Iterator[Path]:
    """A file to fill, which then becomes `output` or is printed."""
    import tempfile

    if output and (not output.parent.is_dir() or (output.exists() and not output.is_file())):
        raise UserError(f"Cannot write {output}: --output takes a file in a folder that exists.")
    with tempfile.TemporaryDirectory(prefix=".queuescope-", dir=output and output.resolve().parent) as folder:
        draft = Path(folder, "result")
        yield draft
        if output:
            draft.replace(output.resolve())
            return
        with draft.open(encoding="utf-8", newline="\n") as lines:
            is_terminal = sys.stdout.isatty()
            sys.stdout.writelines((plain(line.strip("\t\n")) + "\n" for line in lines) if is_terminal else lines)
