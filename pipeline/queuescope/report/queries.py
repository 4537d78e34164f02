"""Run the queries in sql/report/: rows for a template, or JSON for a page's script, whole or split by page.

Planning a query costs more than running it on a small archive, so each is planned once: into a temporary table, from
which its types, its checksums and its masked rows are all read.
"""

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

# What is in memory at once, unless one page has more rows.
_SLICE_PAGES = 4000
_SLICE_ROWS = 400_000
_FIRST_SLICE_ROWS = 30_000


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
    """A select whose key column, if its page has one, says to which page each row belongs."""

    def __init__(self, con: DuckDBPyConnection, file: Path, mask: Mask, page: Page) -> None:
        self._text = file.read_text(encoding="utf-8")
        self._con, self._file, self._mask, self._page = con, file, mask, page
        self._key = page.key or page.chosen_by
        self.name, self.is_for_charts = file.stem, file.parent.name == "charts"
        self.table = quote_name(f"{file.parent.name}/{self.name}")
        self.requires = _directive(self._text, "requires")
        # A costly query may name the tables that decide its rows, to be watched for changes in its place.
        self.follows = _directive(self._text, "follows from")

    @property
    def has_key(self) -> bool:
        return bool(self._page.key or (self._key and self._key in self._con.sql(self._text).columns))

    @property
    def watched(self) -> dict[str, str]:
        """For each table, a checksum over a key's rows that changes when the page would, and not when others would."""
        if self.follows:  # The build has a checksum of what each run's own tables were made from.
            return dict.fromkeys(self.follows, "0" if self._key == "run_id" else "sum(hash(row_))")
        return {self.table: "sum(hash(row_))" if self.is_for_charts else "hash(list(hash(row_) order by rowid))"}

    def run(self, where: str = "") -> None:
        """For some pages, or for all. The tables that it follows are narrowed too, whatever it does with them."""
        select = f"from (\n{self._text}\n)"
        if where:
            narrowed = ", ".join(f"{table} as not materialized (from {table} {where})" for table in self.follows)
            if self.is_for_charts:
                select = f"{select} {where}"
            else:  # A long filter becomes a join, which need not keep the order.
                numbered = f"(select *, row_number() over () as place_ {select})"
                select = f"select * exclude (place_) from {numbered} {where} order by place_"
            select = f"with {narrowed} {select}" if narrowed else select
        self._con.execute(f"create or replace temp table {self.table} as {select}")

    def results(self, where: str = "") -> dict[str, Any]:
        """What it gave, as it may be shown, by the key of its page or else under ""."""
        held = self._con.sql(f"from {self.table}")
        types = dict(zip(held.columns, held.types, strict=True))
        shown = self._mask.columns(types, declarations(self._text), str(self._file))
        group = _page_key(self._page, self._mask) if self._page.key else "''"
        source = f"{self.table} {where}"
        return self._datasets(shown, types, group, source) if self.is_for_charts else self._rows(shown, group, source)

    def _rows(self, shown: dict[str, str], group: str, source: str) -> dict[str, list[Any]]:
        """Named tuples, in the query's own order."""
        row: Any = namedtuple("row", shown)  # type: ignore[misc]
        found = defaultdict(list)
        select = f"select {group}, {', '.join(shown.values())} from {source} order by rowid"
        for values in self._con.execute(select).fetchall():
            found[values[0]].append(row._make(values[1:]))
        return found

    def _datasets(
        self, shown: dict[str, str], types: dict[str, DuckDBPyType], group: str, source: str
    ) -> dict[str, Dataset]:
        """JSON, in the order of the first three columns."""
        columns = [name for name in shown if name != self._page.key or self._page.digits]
        times = [name for name in columns if types[name].id.startswith(("timestamp", "date"))]
        head = json.dumps({"columns": columns, "times": times}, separators=(",", ":"))[:-1]
        values = ", ".join(_json_value(shown[name], types[name], name in times) for name in columns)
        order = ", ".join([*map(quote_name, columns[:3]), "hash(json_)"])
        found = self._con.execute(
            f"select {group}, count(*), string_agg(json_, ',' order by {order})"
            f" from (select *, json_array({values})::varchar as json_ from {source}) group by 1"
        ).fetchall()
        # With no "<" in it, nothing can end the <script>.
        return {
            key: Dataset(size, f'{head},"rows":[{rows}]}}'.replace("<", r"\u003c"))
            for key, size, rows in found or [("", 0, "")]
        }


class PageQueries:
    """Everything that one kind of page reads: KIND/*.sql for its text, and KIND/charts/*.sql for its script."""

    def __init__(self, con: DuckDBPyConnection, page: Page, mask: Mask, has_rows: Callable[[str], bool]) -> None:
        self._con, self._page, self._mask = con, page, mask
        self._name = page.queries or page.kind
        folder = REPORT_SQL / self._name
        files = [*sorted(folder.glob("*.sql")), *sorted(folder.glob("charts/*.sql"))]
        self._all = [Query(con, file, mask, page) for file in files]
        self._live = [query for query in self._all if all(map(has_rows, query.requires))]
        self._key = _page_key(page, mask)
        self._places: dict[str, int] = {}  # Of each key among all, in order.

    @property
    def _own(self) -> Query:
        """The query that lists the pages of a keyed kind."""
        return next(query for query in self._all if query.name == self._name)

    def versions(self) -> list[Version]:
        """Every page of a keyed kind, found far more cheaply than by making it."""
        key, own = self._page.key, self._own
        if key is None or own not in self._live:
            return []
        own.run()
        if not self._con.execute(f"from {own.table} where {key} is not null limit 1").fetchall():
            return []
        watched: dict[tuple[str, str], int] = defaultdict(int)
        if key == "run_id":
            watched["build_runs", "sum(hash(inputs))"] = 0
        for number, query in enumerate(self._live):
            if not query.follows and query is not own:
                query.run()
            for table_and_checksum in query.watched.items():
                watched[table_and_checksum] |= 1 << number
        checksums = " union all ".join(
            f"select {key}, hash({quote_text(table)}, {key}, {checksum}) as checksum, count(*) as size,"
            f" {bits}::ubigint as bits from {table} as row_ group by {key}"
            for (table, checksum), bits in watched.items()
        )
        shown = self._key if self._page.digits else self._mask.key(self._page, key)
        found = self._con.execute(
            f"select {self._key}, {shown}, sum(checksum), sum(size), bit_or(bits) from ("
            f" select {key}, sum(checksum) as checksum, sum(size) as size, bit_or(bits) as bits"
            f" from ({checksums}) group by {key}"
            f") semi join {own.table} using ({key}) group by 1, 2 order by 1"
        ).fetchall()
        self._places = {key: place for place, (key, *_) in enumerate(found)}
        return list(map(Version._make, found))

    def contexts(self, versions: Sequence[Version]) -> Iterator[dict[str, Any]]:
        """The template's variables for each of these pages, which `versions` has listed."""
        keys = [version.key for version in versions]
        where, found = self._where(keys), {}
        for number, query in enumerate(self._live):
            if any(version.queries >> number & 1 for version in versions):
                if query.follows:
                    query.run(where)
                found[query] = query.results("" if query.follows else where)
        return self._variables(found, keys)

    def context(self, keys: Sequence[str] = ()) -> dict[str, Any]:
        """The variables of one page: of its one key, of the chosen keys, or of a kind that has none."""
        found = {}
        for query in self._live:
            has_key = query.has_key
            if keys or not has_key:
                query.run(_among(self._key, keys) if has_key else "")
                found[query] = query.results()
        return next(self._variables(found, keys if self._page.key else [""]))

    def _where(self, keys: Sequence[str]) -> str:
        """The cheapest filter for these keys, which are in the order of `versions`."""
        if len(keys) == len(self._places):
            return ""
        if self._places[keys[-1]] - self._places[keys[0]] == len(keys) - 1:
            return f"where {self._key} between {quote_text(keys[0])} and {quote_text(keys[-1])}"
        if self._page.digits:  # Only a filter on the column itself reaches into a view.
            ids = self._con.execute(f"select {self._page.key} from {self._own.table} {_among(self._key, keys)}")
            return _among(str(self._page.key), [id for (id,) in ids.fetchall()])
        return _among(self._key, keys)

    def _variables(self, found: dict[Query, dict[str, Any]], keys: Sequence[str]) -> Iterator[dict[str, Any]]:
        texts = [(query.name, found.get(query, {})) for query in self._all if not query.is_for_charts]
        charts = [(query.name, found.get(query, {})) for query in self._all if query.is_for_charts]
        for key in keys:
            datasets = {name: results.get(key, _NO_ROWS) for name, results in charts}
            yield {name: results.get(key, []) for name, results in texts} | {
                "sizes": {name: dataset.size for name, dataset in datasets.items()},
                "datasets": "{" + ",".join([f'"{name}":{dataset.json}' for name, dataset in datasets.items()]) + "}",
                "chart_rows": lambda name, datasets=datasets: datasets[name].records(),
            }


def _page_key(page: Page, mask: Mask) -> str:
    """The SQL that says to which page a row belongs."""
    key = page.key or page.chosen_by
    return f"left({mask.key(page, str(key))}, {page.digits})" if page.digits else f"{key}::varchar"


def _among(column: str, keys: Sequence[str]) -> str:
    """A list of constants, unlike a subquery, is pushed down through the windows and groups of a view."""
    return f"where {column} in ({', '.join(map(quote_text, keys))})"


def _json_value(value: str, type: DuckDBPyType, is_time: bool) -> str:
    if is_time:
        return f"epoch_ms({value})"
    return (
        f"case when isfinite({value}) then round({value}::double, 6) end" if type.id in ("double", "float") else value
    )


def _directive(sql: str, name: str) -> list[str]:
    return [table for line in re.findall(rf"^-- {name}: (.*)$", sql, re.M) for table in line.split(", ")]


def slices(versions: Sequence[Version]) -> Iterator[Sequence[Version]]:
    """Small at first, so that pages are soon being written, and then doubling, since each plans its queries anew."""
    start, rows, most_rows = 0, 0, _FIRST_SLICE_ROWS
    for end, version in enumerate(versions, start=1):
        rows += version.rows
        if rows >= most_rows or end - start == _SLICE_PAGES or end == len(versions):
            yield versions[start:end]
            start, rows, most_rows = end, 0, min(2 * most_rows, _SLICE_ROWS)
