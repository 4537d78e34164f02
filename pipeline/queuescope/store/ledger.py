"""The tables in which a database records how it was built: `builds`, `build_parts` and the remembered paths."""

import json
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from queuescope import __version__
from queuescope.quoting import quote_text
from queuescope.sources.scan import stored_path
from queuescope.store.last_build import LastBuild, Part
from queuescope.store.location import FORMAT
from queuescope.store.roots import Remembered, Root
from queuescope.store.summary import Summary

_BUILDS = {
    "built_at": ("timestamp", "When the build finished."),
    "duration_s": ("double", "How long the build took."),
    "version": ("varchar", "The version of queuescope that made the warehouse."),
    "store_format": ("bigint", "The format of the warehouse. A later release migrates an earlier format."),
    "store_version": ("varchar", "Digest of the columns of the stored tables."),
    "folder": ("varchar", "Where the views look for the Parquet files. Any command mends it after a move."),
    "is_samples": ("boolean", "True when the data is the samples that come with queuescope."),
    "raw": ("varchar[]", "The files and folders that the warehouse remembers, and that every build looks at."),
    "files": ("bigint", "Raw files in the warehouse, missing ones included."),
    "files_missing": ("bigint", "Raw files that are gone or unreadable, whose rows are kept."),
    "files_added": ("bigint", "Files that the build before did not have."),
    "files_changed": ("bigint", "Files that had changed since the build before."),
    "files_removed": ("bigint", "Files that this build forgot."),
    "skipped": ("bigint", "Rows of `problems` that say that data was left out."),
}
_PARTS = {
    "position": ("bigint", "Order of writing, within a stored table."),
    "name": ("varchar", "Path of the file, from the parquet folder of the warehouse."),
    "checksum": ("bigint", "CRC-32 of the file, by which damage is noticed."),
    "first_path": ("varchar", "First, in order of name, of the raw files whose rows the file holds."),
    "last_path": ("varchar", "Last, in order of name, of the raw files whose rows the file holds."),
}
_LEDGER = {
    "builds": ("The last build that changed the warehouse. One row.", _BUILDS),
    "build_parts": ("The Parquet files that hold the stored tables. One row per file.", _PARTS),
}


def create_ledger(con: DuckDBPyConnection) -> None:
    for table, (description, columns) in _LEDGER.items():
        con.execute(f"""
            create or replace table {table} ({", ".join(f"{name} {type}" for name, (type, _) in columns.items())});
            comment on table {table} is {quote_text(description)};
            {"".join(f"comment on column {table}.{c} is {quote_text(text)};" for c, (_, text) in columns.items())}
        """)


def facts(con: DuckDBPyConnection) -> dict[str, object]:
    """The row of `builds`, whichever release wrote it."""
    [(row,)] = con.execute("select to_json(builds) from main.builds").fetchall()
    return {"store_format": 1, **json.loads(row)}


def read_last_build(con: DuckDBPyConnection) -> LastBuild:
    [(store_version, is_samples, skipped)] = con.execute(
        "select store_version, is_samples, skipped from builds"
    ).fetchall()
    [(roots,)] = con.execute("from internal.build_roots").fetchall()
    remembered = Remembered({path: Root(*root) for path, root in json.loads(roots).items()}, is_samples)
    return LastBuild(FORMAT, store_version, remembered, read_parts(con), skipped)


def read_parts(con: DuckDBPyConnection) -> list[Part]:
    return [
        Part(*row) for row in con.execute("select * exclude (position) from build_parts order by position").fetchall()
    ]


def record_build(
    con: DuckDBPyConnection, warehouse: Path, built: LastBuild, summary: Summary, duration_s: float
) -> None:
    roots, parts = built.remembered.roots, built.parts
    build = vars(summary) | {
        "built_at": datetime.now(UTC).replace(tzinfo=None).isoformat(),
        "duration_s": duration_s,
        "version": __version__,
        "store_format": FORMAT,
        "store_version": built.columns_version,
        "folder": stored_path(str(warehouse)),
        "raw": [stored_path(root) for root in roots],
    }
    _replace_rows(con, "builds", [{name: build[name] for name in _BUILDS}])
    _replace_rows(con, "build_parts", [{"position": n, **part._asdict()} for n, part in enumerate(parts, 1)])
    # As JSON, which can hold a path that is not UTF-8.
    con.execute(f"create or replace table internal.build_roots as select {quote_text(json.dumps(roots))} as roots")


def _replace_rows(con: DuckDBPyConnection, table: str, rows: list[dict[str, object]]) -> None:
    shape = json.dumps([{name: type for name, (type, _) in _LEDGER[table][1].items()}])
    found = f"from_json({quote_text(json.dumps(rows))}, {quote_text(shape)})"
    con.execute(f"delete from {table}; insert into {table} select unnest({found}, max_depth := 2)")
