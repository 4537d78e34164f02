"""Run the queries in sql/report/: rows for a template, or JSON for a page's script, whole or split by page."""

import functools
import itertools
import json
import re
from collections import namedtuple
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from queuescope.quoting import quote_text
from queuescope.report.privacy import Mask
from queuescope.resources import SQL_DIR

REPORT_SQL = SQL_DIR / "report"

_LONGEST_FILTER = 1000  # Pages. A longer list costs DuckDB more than the rows that it spares.
_SLICE = 4000  # Pages whose chart data is sorted at once, which bounds memory.


class Dataset(NamedTuple):
    size: int
    json: str


class Query:
    """A select whose column `key`, if any, says to which page each row belongs."""

    def __init__(self, con: DuckDBPyConnection, file: Path, mask: Mask, key: str | None) -> None:
        text = file.read_text(encoding="utf-8")
        self.source = f"(\n{text}\n)"
        # A costly query may name the table that decides its rows, to be watched for changes in its place.
        self.watched = found[1] if (found := re.search(r"^-- follows from: (\w+)$", text, re.M)) else self.source
        self._con, self._mask, self._key = con, mask, key

    @functools.cached_property
    def _types(self) -> dict[str, str]:
        relation = self._con.sql(f"from {self.source}")
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def rows(self, pages: Sequence[str]) -> Iterator[list[Any]]:
        """For each of these pages, its rows as named tuples, in the query's own order."""
        row = namedtuple("row", self._types)  # type: ignore[misc]
        numbered = f"(select *, row_number() over () as place_ from {self.source})"
        for group in self._by_page(", ".join(map(self._mask, self._types)), numbered, "place_", pages):
            yield [row._make(values[1:]) for values in group]

    def datasets(self, pages: Sequence[str]) -> Iterator[Dataset]:
        """For each of these pages, its rows as JSON, in the order of the first three columns."""
        columns = [name for name in self._types if name != self._key]
        times = [name for name in columns if self._types[name].startswith(("TIMESTAMP", "DATE"))]
        head = json.dumps({"columns": columns, "times": times}, separators=(",", ":"))[:-1]
        values = ", ".join(self._json_value(name, name in times) for name in columns)
        order = ", ".join(f'"{name}"' for name in columns[:3])
        for start in range(0, len(pages), _SLICE):
            for group in self._by_page(f"json_array({values})", self.source, order, pages[start : start + _SLICE]):
                rows = ",".join([row for _, row in group]).replace("<", r"\u003c")  # Nothing can end the <script>.
                yield Dataset(len(group), f'{head},"rows":[{rows}]}}')

    def _json_value(self, name: str, is_time: bool) -> str:
        value = self._mask(name)
        if is_time:
            return f"epoch_ms({value})"
        if self._types[name] in ("DOUBLE", "FLOAT"):
            return f"case when isfinite({value}) then round({value}::double, 6) end"
        return value

    def _by_page(self, values: str, source: str, order: str, pages: Sequence[str]) -> Iterator[list[tuple[Any, ...]]]:
        """One sorted stream of rows, cut at each page. `pages` is sorted."""
        key = self._key or "''"
        if len(pages) <= _LONGEST_FILTER:
            where = f"{key} in ({', '.join(map(quote_text, pages))})"
        else:
            where = f"{key} between {quote_text(pages[0])} and {quote_text(pages[-1])}"
        with self._con.cursor() as cursor:
            cursor.execute(f"select {key}, {values} from {source} where {where} order by 1, {order}")
            stream = itertools.chain.from_iterable(iter(lambda: cursor.fetchmany(2048), []))
            groups = ((found, list(rows)) for found, rows in itertools.groupby(stream, itemgetter(0)))
            group = next(groups, None)
            for page in pages:
                while group and group[0] < page:
                    group = next(groups, None)
                yield group[1] if group and group[0] == page else []


class PageQueries:
    """Everything that one kind of page reads: NAME/*.sql for its text, and NAME/charts/*.sql for its script."""

    def __init__(self, con: DuckDBPyConnection, name: str, mask: Mask, key: str | None = None) -> None:
        self._con, self._name, self._mask, self._key = con, name, mask, key
        self._text = {f.stem: Query(con, f, mask, key) for f in sorted((REPORT_SQL / name).glob("*.sql"))}
        self._charts = {f.stem: Query(con, f, mask, key) for f in sorted((REPORT_SQL / name).glob("charts/*.sql"))}

    def versions(self) -> list[tuple[str, str, int]]:
        """Each page's key, its public name, and a checksum of all its rows, far cheaper than making the page."""
        assert self._key
        if not self._con.execute(f"select 1 from {self._text[self._name].source} limit 1").fetchall():
            return []
        checksums = " union all ".join(
            f"select {self._key}, {query is self._text[self._name]} as is_page, sum(hash({number}, found)) as checksum"
            f" from {query.watched} as found group by all"
            for number, query in enumerate([*self._text.values(), *self._charts.values()])
        )
        return self._con.execute(
            f"select {self._key} as key_, {self._mask(self._key)}, sum(checksum) from ({checksums})"
            f" group by {self._key} having bool_or(is_page) order by key_"
        ).fetchall()

    def contexts(self, pages: Sequence[str] = ("",)) -> Iterator[dict[str, Any]]:
        """The template's variables for each of these pages."""
        text = {name: query.rows(pages) for name, query in self._text.items()}
        charts = {name: query.datasets(pages) for name, query in self._charts.items()}
        for _ in pages:
            datasets = {name: next(stream) for name, stream in charts.items()}
            yield {name: next(stream) for name, stream in text.items()} | {
                "sizes": {name: dataset.size for name, dataset in datasets.items()},
                "datasets": "{" + ",".join(f'"{name}":{dataset.json}' for name, dataset in datasets.items()) + "}",
            }
