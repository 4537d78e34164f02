"""Run the queries in sql/report/: rows for a template, or JSON for a page's script, whole or split by page."""

import functools
import json
import re
from collections import defaultdict, namedtuple
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection
from duckdb.sqltypes import DuckDBPyType

from queuescope.quoting import quote_name, quote_text
from queuescope.report.pages import Page
from queuescope.report.privacy import Mask, declarations
from queuescope.resources import SQL_DIR

REPORT_SQL = SQL_DIR / "report"

_LONGEST_FILTER = 1000  # Pages. A longer list costs DuckDB more than the rows that it spares.
_SLICE = 200_000  # Rows in memory at once, unless one page has more.


class Dataset(NamedTuple):
    size: int = 0
    json: str = '{"columns":[],"times":[],"rows":[]}'

    def records(self) -> list[dict[str, Any]]:
        table = json.loads(self.json)
        return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


_NO_ROWS = Dataset()


class Version(NamedTuple):
    """What is known of a page before it is made."""

    key: str
    shown: str  # The key as the site shows it.
    checksum: int  # Of all its rows.
    rows: int
    queries: int  # A bit for each query that may have rows for it.


class Query:
    """A select whose column `key`, if it has one, says to which page each row belongs."""

    def __init__(self, con: DuckDBPyConnection, file: Path, mask: Mask, page: Page) -> None:
        text = file.read_text(encoding="utf-8")
        self.name, self.is_for_charts = file.stem, file.parent.name == "charts"
        self.source = f"(\n{text}\n)"
        if not self.is_for_charts:
            self.source = f"(select *, row_number() over () as place_ from {self.source})"
        self.requires = _directive(text, "requires")
        # A costly query may name the tables that decide its rows, to be watched for changes in its place.
        self.follows = _directive(text, "follows from")
        self._con, self._file, self._mask, self._declared = con, file, mask, declarations(text)
        self._key, self._is_shared = page.key or page.chosen_by, bool(page.digits)
        self.page_key = (
            f"left({mask.value('id', str(page.key))}, {page.digits})" if page.digits else f"{self._key}::varchar"
        )

    def hold(self) -> None:
        """Run it once, for both the checksums and the pages."""
        table = quote_name(f"{self._file.parent.name}/{self.name}")
        self._con.execute(f"create or replace temp table {table} as from {self.source}")
        self.source = table

    @property
    def watched(self) -> list[str]:
        """What changes when a page's rows or their order do, and not when those of other pages do."""
        if self.follows or self.is_for_charts:
            return self.follows or [self.source]
        place = f"row_number() over (partition by {self._key} order by place_)"
        return [f"(select * replace ({place} as place_) from {self.source})"]

    @functools.cached_property
    def types(self) -> dict[str, DuckDBPyType]:
        relation = self._con.sql(f"from {self.source}")
        return {name: type for name, type in zip(relation.columns, relation.types, strict=True) if name != "place_"}

    @functools.cached_property
    def shown(self) -> dict[str, str]:
        return self._mask.columns(self.types, self._declared, str(self._file))

    def rows(self, keys: Sequence[str], *, by_key: bool) -> dict[str, list[Any]]:
        """Named tuples, in the query's own order."""
        make = self._row._make
        group = self._group(by_key)
        found = defaultdict(list)
        select = f"select {', '.join(self.shown.values())}, {group} from {self._of(keys)}"
        for *values, key in self._con.execute(f"{select} order by place_").fetchall():
            found[key].append(make(values))
        return found

    def datasets(self, keys: Sequence[str], *, by_key: bool) -> dict[str, Dataset]:
        """JSON, in the order of the first three columns."""
        columns = [name for name in self.types if name != self._key or self._is_shared or not by_key]
        times = [name for name in columns if self.types[name].id.startswith(("timestamp", "date"))]
        head = json.dumps({"columns": columns, "times": times}, separators=(",", ":"))[:-1]
        values = ", ".join(self._json_value(name, name in times) for name in columns)
        order = ", ".join(map(quote_name, columns[:3]))
        found = self._con.execute(
            f"select {self._group(by_key)}, count(*), string_agg(json_array({values}), ',' order by {order})"
            f" from {self._of(keys)} group by 1"
        ).fetchall()
        # With no "<" in it, nothing can end the <script>.
        sets = {key: Dataset(size, f'{head},"rows":[{rows}]}}'.replace("<", r"\u003c")) for key, size, rows in found}
        return sets if by_key or sets else {"": Dataset(0, f'{head},"rows":[]}}')}

    @functools.cached_property
    def _row(self) -> Any:
        return namedtuple("row", self.types)

    def _group(self, by_key: bool) -> str:
        return self.page_key if by_key else "''"

    def _json_value(self, name: str, is_time: bool) -> str:
        value = self.shown[name]
        if is_time:
            return f"epoch_ms({value})"
        if self.types[name].id in ("double", "float"):
            return f"case when isfinite({value}) then round({value}::double, 6) end"
        return value

    def _of(self, keys: Sequence[str]) -> str:
        """Just these keys' rows. The tables that it follows are narrowed too, whatever it does with them."""
        if not keys or self._key not in self.types:
            return self.source
        where = f"where {self.page_key} in ({', '.join(map(quote_text, keys))})"
        narrowed = ", ".join(f"{table} as not materialized (from {table} {where})" for table in self.follows)
        return f"({narrowed and 'with'} {narrowed} from {self.source} {where})"


class PageQueries:
    """Everything that one kind of page reads: KIND/*.sql for its text, and KIND/charts/*.sql for its script."""

    def __init__(self, con: DuckDBPyConnection, page: Page, mask: Mask, has_rows: Callable[[str], bool]) -> None:
        self._con, self._page = con, page
        self._name = page.queries or page.kind
        folder = REPORT_SQL / self._name
        files = [*sorted(folder.glob("*.sql")), *sorted(folder.glob("charts/*.sql"))]
        self._all = [Query(con, file, mask, page) for file in files]
        self._live = [query for query in self._all if all(map(has_rows, query.requires))]

    def versions(self) -> list[Version]:
        """Every page of a keyed kind, found far more cheaply than by making it."""
        key = self._page.key
        own = next(query for query in self._all if query.name == self._name)
        if key is None or own not in self._live:
            return []
        watched: dict[str, int] = defaultdict(int)
        for number, query in enumerate(self._live):
            if not query.follows:
                query.hold()
            for table in query.watched:
                watched[table] |= 1 << number
        checksums = " union all ".join(
            f"select {key}, sum(hash({quote_text(table)}, found)) as checksum, count(*) as size,"
            f" {bits}::ubigint as bits from {table} as found group by {key}"
            for table, bits in watched.items()
        )
        shown = own.page_key if self._page.digits else own.shown[key]
        found = self._con.execute(
            f"select {own.page_key} as key_, {shown}, sum(checksum), sum(size), bit_or(bits)"
            f" from ({checksums}) semi join {own.source} using ({key}) group by 1, 2 order by 1"
        ).fetchall()
        return list(map(Version._make, found))

    def contexts(self, versions: Sequence[Version]) -> Iterator[dict[str, Any]]:
        """The template's variables for each of these pages."""
        for part in _slices(versions):
            found: dict[Query, dict[str, Any]] = {}
            for number, query in enumerate(self._live):
                if keys := [version.key for version in part if version.queries >> number & 1]:
                    found[query] = (query.datasets if query.is_for_charts else query.rows)(keys, by_key=True)
            for version in part:
                yield self._context(found, version.key)

    def context(self, keys: Sequence[str] = ()) -> dict[str, Any]:
        """The variables of one page: of its one key, of the chosen keys, or of a kind that has none."""
        by_key = self._page.key is not None
        found: dict[Query, dict[str, Any]] = {
            query: (query.datasets if query.is_for_charts else query.rows)(keys, by_key=by_key)
            for query in self._live
            if keys or not (self._page.chosen_by and self._page.chosen_by in query.types)
        }
        return self._context(found, keys[0] if by_key else "")

    def _context(self, found: dict[Query, dict[str, Any]], key: str) -> dict[str, Any]:
        context: dict[str, Any] = {}
        charts: dict[str, Dataset] = {}
        for query in self._all:
            result = found[query].get(key) if query in found else None
            if query.is_for_charts:
                charts[query.name] = result or _NO_ROWS
            else:
                context[query.name] = result or []
        return context | {
            "sizes": {name: dataset.size for name, dataset in charts.items()},
            "datasets": "{" + ",".join([f'"{name}":{dataset.json}' for name, dataset in charts.items()]) + "}",
            "chart_rows": lambda name: charts[name].records(),
        }


def _directive(sql: str, name: str) -> list[str]:
    return [table for line in re.findall(rf"^-- {name}: (.*)$", sql, re.M) for table in line.split(", ")]


def _slices(versions: Sequence[Version]) -> Iterator[Sequence[Version]]:
    start = rows = 0
    for end, version in enumerate(versions, start=1):
        rows += version.rows
        if rows >= _SLICE or end - start == _LONGEST_FILTER or end == len(versions):
            yield versions[start:end]
            start, rows = end, 0
