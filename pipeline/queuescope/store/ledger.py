"""The tables in which a database records how it was built: `builds` and `build_parts`."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from queuescope import __version__
from queuescope.sources.scan import Listing, stored_path
from queuescope.store.changes import Changes
from queuescope.store.receipt import store_version

_BUILDS = {
    "built_at": ("timestamp", "When the build finished."),
    "duration_s": ("double", "How long it took."),
    "version": ("varchar", "The version of queuescope that made it."),
    "store_version": ("varchar", "Digest of the readers. When it changes, every file is read again."),
    "is_samples": ("boolean", "True when the data is the samples that come with queuescope."),
    "raw": ("varchar[]", "The files and folders that the warehouse mirrors."),
    "files": ("bigint", "Raw files in the warehouse."),
    "files_added": ("bigint", "Files that the build before did not have."),
    "files_changed": ("bigint", "Files that had changed since the build before."),
    "files_removed": ("bigint", "Files that had gone since the build before."),
}


@dataclass(frozen=True)
class LastBuild:
    store_version: str | None = None
    has_real_data: bool = False
    parts: list[str] = field(default_factory=list)


def read_last_build(database: Path) -> LastBuild:
    with duckdb.connect(database, read_only=True) as con:
        query = (
            "select store_version, not is_samples, (select list(name order by position) from build_parts) from builds"
        )
        return LastBuild(*con.execute(query).fetchall()[0])


def record_build(
    con: duckdb.DuckDBPyConnection, listing: Listing, changes: Changes, parts: list[str], duration_s: float
) -> None:
    columns = ", ".join(f"{name} {sql_type}" for name, (sql_type, _) in _BUILDS.items())
    comments = "".join(f"comment on column builds.{name} is '{text}';" for name, (_, text) in _BUILDS.items())
    con.execute(f"""
        create or replace table builds ({columns});
        comment on table builds is 'The last build that changed the warehouse. One row.';
        {comments}
        create or replace table build_parts (position bigint, name varchar);
        comment on table build_parts is 'The Parquet files that hold the stored tables. One row per file.';
        comment on column build_parts.position is 'Order of writing, within a stored table.';
        comment on column build_parts.name is 'Path of the file, from the parquet folder of the warehouse.';
    """)
    con.execute("insert into build_parts select i, name from unnest(?) with ordinality t(name, i)", [parts])
    con.execute(
        "insert into builds select ?, ?, ?, ?, ?, ?, count(*), ?, ?, ? from stored_files",
        [
            datetime.datetime.now(datetime.UTC).replace(tzinfo=None),
            duration_s,
            __version__,
            store_version(),
            listing.is_samples,
            [stored_path(root) for root in listing.roots],
            changes.added,
            changes.changed,
            changes.removed,
        ],
    )
