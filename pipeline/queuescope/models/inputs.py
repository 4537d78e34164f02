"""What exists before any model runs: views of the Parquet files, the thresholds and the field registry."""

import glob
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from queuescope.config import Settings
from queuescope.fields import FIELDS
from queuescope.quoting import quote_text

_ORIGIN = {
    "path": "The raw file.",
    "member": "Name inside a tar or zip archive; NULL for a plain file.",
    "line": "Line of that file.",
    "format": "Format of that file, recognised by its content.",
}
_RECORD = {
    "system": "work_queue or taskvine.",
    "started_at": "When the manager started, UTC.",
    "observed_at": "When this was the manager's state, UTC.",
    "extra": "Fields that the registry does not know, as a JSON object.",
} | {f.name: f"{f.meaning} {f.kind.capitalize()}{', in ' if f.unit else ''}{f.unit}." for f in FIELDS}


@dataclass(frozen=True)
class Input:
    sql: str  # Creates or replaces it.
    recipe: str  # A change here redoes everything that reads it, for every run.
    description: str = ""
    column_comments: Mapping[str, str] = field(default_factory=dict)


def all_inputs(
    parts: Mapping[str, list[Path]], thresholds: Mapping[str, float], settings: Settings
) -> dict[str, Input]:
    stored = {f"stored_{table}": _stored(table, files) for table, files in parts.items()}
    return stored | {"thresholds": _thresholds(thresholds)} | generated_macros(thresholds) | _choices(settings)


def _choices(settings: Settings) -> dict[str, Input]:
    """The settings that models read."""
    paths = [
        {"path": os.path.abspath(named.path), "owner": named.owner, "project": named.project}
        for named in settings.named_paths
    ]
    shape = quote_text(json.dumps([dict.fromkeys(("path", "owner", "project"), "varchar")]))
    statements = {
        "year_start_month": f"create or replace macro year_start_month() as {settings.year_start_month}",
        "named_paths": "create or replace table named_paths as "
        f"select unnest(from_json({quote_text(json.dumps(paths))}, {shape}), recursive := true)",
    }
    return {name: Input(sql, recipe=sql) for name, sql in statements.items()}


def generated_macros(thresholds: Mapping[str, float]) -> dict[str, Input]:
    """`threshold(name)`, and the registry's `counter_fields()` and `gauge_fields()` for use in `columns(...)`."""
    values = quote_text(json.dumps({name: str(value) for name, value in thresholds.items()}, sort_keys=True))
    # An unknown name fails in the cast. With error() or a subquery, no alias that uses a threshold could be reused.
    lookup = f"coalesce(json_extract_string({values}, '/' || wanted), 'There is no threshold named ' || wanted)::double"
    macros = {"threshold": f"create or replace macro threshold(wanted) as {lookup}"}
    for kind in ("counter", "gauge"):
        names = [f.name for f in FIELDS if f.kind == kind and f.type != "json"]
        macros[f"{kind}_fields"] = f"create or replace macro {kind}_fields() as {names}"
    return {name: Input(sql, recipe=sql) for name, sql in macros.items()}


def select_parts(table: str, files: Iterable[Path]) -> str:
    """A select over exactly these files. A glob would show an open session half of the next build."""
    names = ", ".join(quote_text(glob.escape(name)) for name in sorted(str(file.absolute()) for file in files))
    # Unlike hash(), MD5 gives the same ids in every DuckDB that opens the warehouse.
    ids = ", filename as part, xor(md5_number_lower(filename), file_row_number::ubigint) as record_id"
    return f"select *{ids if table == 'records' else ''} from read_parquet([{names}], hive_partitioning = false)"


def _stored(table: str, files: list[Path]) -> Input:
    comments = _ORIGIN | _RECORD if table == "records" else _ORIGIN
    sql = f"create or replace view stored_{table} as {select_parts(table, files)}"
    return Input(sql, recipe=repr(comments), column_comments=comments)


def _thresholds(values: Mapping[str, float]) -> Input:
    rows = [f"{{name: {quote_text(name)}, value: '{value}'}}" for name, value in sorted(values.items())]
    sql = (
        "create or replace table thresholds as "
        f"select unnest([{', '.join(rows)}]::struct(name varchar, value double)[], recursive := true)"
    )
    description = "The numbers that the rules judge by. One row per threshold."
    comments = {"name": "Its name in queuescope.toml.", "value": "The site's own value, else the default."}
    return Input(sql, sql, description, comments)
