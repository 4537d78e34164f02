"""The stored tables as the models see them: views over Parquet parts, and the `changed_` views over those."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import duckdb
import polars as pl

from queuescope.fields import FIELDS
from queuescope.models.model import Model
from queuescope.models.parsing import Outline
from queuescope.models.schema import INTERNAL
from queuescope.quoting import quote_name, quote_text

RUN_KEYS = "int_run_keys"  # The model that gives each run key its run_id.
BOOKKEEPING = ("files", "documents", "problems", "absences")  # The tables about raw files, not from them.

_ORIGIN = {
    "path": "The raw file.",
    "member": "Name inside a tar or zip archive; NULL for a plain file.",
    "line": "Line of the raw file.",
    "format": "Format of the raw file, recognised by its content.",
}
_RECORD = {
    "system": "work_queue or taskvine.",
    "started_at": "When the manager started, UTC.",
    "observed_at": "When this was the manager's state, UTC.",
    "extra": "Fields that the registry does not know, as a JSON object.",
} | {f.name: f"{f.meaning} {f.kind.capitalize()}{', in ' if f.unit else ''}{f.unit}." for f in FIELDS}


@dataclass(frozen=True)
class StoredTable:
    name: str
    schema: pl.Schema
    parts: Mapping[str, str]  # The file name of each part, and the pattern by which DuckDB finds it.

    @property
    def view(self) -> str:
        return f"stored_{self.name}"

    @property
    def has_runs(self) -> bool:
        return "run_key" in self.schema

    @property
    def is_read_by_part(self) -> bool:
        """Whether its view has the column `part`. The store's own lists of files have no use for it."""
        return self.name not in BOOKKEEPING

    def select(self, parts: Collection[str]) -> str:
        """Its rows in exactly these parts. A pattern for them all would show an open session half of the next build."""
        if not parts:
            return f"from {INTERNAL}.{self.view} limit 0"
        patterns = ", ".join(quote_text(self.parts[name]) for name in sorted(parts))
        return self._with_ids(f"read_parquet([{patterns}], hive_partitioning = false)", "filename", "file_row_number")

    def with_run_id(self, rows: str, keys: str) -> str:
        columns = _on_one_clock(name for name, type in self.schema.items() if type == pl.Datetime)
        keys = f"(select run_id, run_key, clock_ahead_us from {keys})"
        return f"select run_id, stored.{columns} from {rows} as stored inner join {keys} using (run_key)"

    def create_view(self, con: duckdb.DuckDBPyConnection) -> None:
        select = self.select(self.parts) if self.parts else self._no_rows(con)
        con.execute(f"create or replace view {INTERNAL}.{self.view} as {select}")

    def _no_rows(self, con: duckdb.DuckDBPyConnection) -> str:
        empty = con.from_arrow(pl.DataFrame(schema=self.schema).__arrow_c_stream__())
        columns = ", ".join(f"null::{t} as {quote_name(n)}" for n, t in zip(empty.columns, empty.types, strict=True))
        return self._with_ids(f"(select {columns} limit 0)", "''", "0")

    def _with_ids(self, source: str, file: str, row: str) -> str:
        ids = [f"parse_filename({file}) as part"] if self.is_read_by_part else []
        if self.name == "records":
            # Unlike hash(), MD5 gives the same ids in every DuckDB that opens the warehouse.
            ids.append(f"xor(md5_number_lower(parse_filename({file})), {row}::ubigint) as record_id")
        return f"select {', '.join(['*', *ids])} from {source}"


def changed_snapshots(snapshots: str) -> str:
    return f"select {_on_one_clock(('observed_at', 'started_at'))} from {snapshots}"


def _on_one_clock(times: Iterable[str]) -> str:
    """Every column, with these times taken from a log's clock to the catalog's."""
    moved = ", ".join(f"make_timestamp(epoch_us({name}) - clock_ahead_us) as {name}" for name in map(quote_name, times))
    return f"* replace ({moved})" if moved else "*"


def stored_models(tables: Iterable[StoredTable]) -> Iterator[Model]:
    """The `changed_` views hold everything, so any model runs as it stands. A build narrows them, in `slices`."""
    yield _view("changed_runs", f"select distinct run_id from {RUN_KEYS}", RUN_KEYS)
    yield _view("changed_snapshots", changed_snapshots("snapshots"), "snapshots", "changed_records")
    for table in tables:
        comments = _ORIGIN | _RECORD if table.name == "records" else _ORIGIN
        # Its text is only a recipe: the view itself names the parts.
        yield Model(table.view, "view", repr(table.schema), Outline(column_comments=comments), is_internal=True)
        if table.is_read_by_part:
            yield _view(f"changed_part_{table.name}", f"from {table.view}", table.view)
        if table.has_runs:
            yield _view(f"changed_{table.name}", table.with_run_id(table.view, RUN_KEYS), table.view, RUN_KEYS)


def _view(name: str, sql: str, *reads: str) -> Model:
    outline = Outline([(table, -1) for table in reads])
    return Model(name, "view", sql, outline, is_internal=True, requires=reads[:1])
