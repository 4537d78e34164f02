"""Run a user's SQL, and write rows as a table, CSV, JSON or Parquet, in memory that does not grow with their number."""

import contextlib
import json
import os
import sys
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import duckdb

from queuescope.answers.query import select
from queuescope.errors import UserError
from queuescope.files import replacing
from queuescope.quoting import quote_name, quote_text
from queuescope.text import plain
from queuescope.text_table import TERMINAL_ROWS, table_lines

_COPY_OPTIONS = {
    "csv": "format csv",
    "json": "format json, array",
    "parquet": "format parquet, compression zstd, row_group_size 16384",
}
_FLOATS = ("float", "double")
_NUMBERS = ("int", "integer", "decimal", *_FLOATS)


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
    with select(con, query) as relation:
        if relation is not None:
            write_result(relation, format, output)
        elif output:
            raise UserError(f"The query gives no rows to write to {output}.")


def write_result(relation: duckdb.DuckDBPyRelation, format: str, output: Path | None = None) -> None:
    """Print the rows as they come, or replace `output` with them once they are all there."""
    if output is None:
        _print(relation, format)
        return
    if not output.parent.is_dir() or (output.exists() and not output.is_file()):
        raise UserError(f"Cannot write {output}: --output takes a file in a folder that exists.")
    with replacing(output.resolve()) as draft:
        if format == "table":
            with draft.open("w", encoding="utf-8") as file:
                file.writelines(_as_table(relation, None))
        else:
            _copy(_safe_for(format, relation), _COPY_OPTIONS[format], str(draft))


def _print(relation: duckdb.DuckDBPyRelation, format: str) -> None:
    if format == "table":
        sys.stdout.writelines(_as_table(relation, os.get_terminal_size().columns if sys.stdout.isatty() else None))
        return
    with contextlib.closing(_piped(_safe_for(format, relation), _COPY_OPTIONS[format])) as lines:
        sys.stdout.writelines(_harmless(lines) if sys.stdout.isatty() else lines)


def _as_table(relation: duckdb.DuckDBPyRelation, width: int | None) -> Iterator[str]:
    if relation.columns == ["explain_key", "explain_value"]:  # A query plan is a drawing, not a cell.
        yield from _harmless(line for _, plan in relation.fetchall() for line in plan.splitlines())
        return
    kinds = [type.id for type in relation.types]
    cells = [f"#{n}::{'double' if kind in _FLOATS else 'varchar'} as c{n}" for n, kind in enumerate(kinds, 1)]
    as_text = relation.project(", ".join(cells))
    with contextlib.closing(_piped(as_text.limit(TERMINAL_ROWS + 1) if width else as_text, "format json")) as lines:
        rows = (list(json.loads(line).values()) for line in lines)
        for line in table_lines(relation.columns, rows, [kind.endswith(_NUMBERS) for kind in kinds], width):
            yield f"{line}\n"


def _piped(relation: duckdb.DuckDBPyRelation, options: str) -> Generator[str, None, None]:
    """The lines that DuckDB writes, as it writes them; fetching would first run the query to its end.

    Closing the generator closes the pipe, which stops the query.
    """
    source, sink = os.pipe()
    with ThreadPoolExecutor(1) as thread, open(source, encoding="utf-8", newline="\n") as lines:
        copying = thread.submit(_copy, relation, options, f"/dev/fd/{sink}")
        copying.add_done_callback(lambda _: os.close(sink))
        yield from lines
        copying.result()


def _harmless(lines: Iterable[str]) -> Iterator[str]:
    return (plain(line.strip("\t\n")) + "\n" for line in lines)


def _copy(relation: duckdb.DuckDBPyRelation, options: str, path: str) -> None:
    relation.query("result", f"copy result to {quote_text(path)} ({options}, use_tmp_file false)")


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
