"""The stored tables: those that the readers declare, and the store's own lists of files."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from queuescope.digests import digest
from queuescope.models.stored import StoredTable
from queuescope.readers import dispatch
from queuescope.readers.formats import FORMATS
from queuescope.store.location import part_pattern

_PATH = {"path": pl.String()}
SCHEMAS = {
    **dispatch.SCHEMAS,
    "documents": pl.Schema({**dispatch.SCHEMAS["documents"], "reader_version": pl.Int64()}),
    # The manifest. A file with no stamp could not be read, and is tried again.
    "files": pl.Schema(
        {
            **_PATH,
            "bytes": pl.Int64(),
            "modified_at": pl.Datetime("us"),
            "stamp": pl.String(),
            "read_at": pl.Datetime("us"),
        }
    ),
    # What the last build could not see: files whose rows are kept, and anything with a message for `problems`.
    "absences": pl.Schema({**_PATH, "is_missing": pl.Boolean(), "message": pl.String()}),
}


def columns_version() -> str:
    return digest(SCHEMAS)


def current_reader_version() -> pl.Expr:
    """For a row of `documents`. What no format took is looked at again when any format changes or is added."""
    versions = {format.name: format.version for format in FORMATS}
    return pl.col("format").replace_strict(versions, default=sum(versions.values()), return_dtype=pl.Int64)


def stored_tables(warehouse: Path, part_names: Iterable[str]) -> list[StoredTable]:
    parts: dict[str, dict[str, str]] = {table: {} for table in SCHEMAS}
    for name in part_names:
        table, _, file = name.partition("/")
        parts[table][file] = part_pattern(warehouse, name)
    return [StoredTable(table, SCHEMAS[table], files) for table, files in parts.items()]
