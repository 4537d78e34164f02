"""The set of parts while a build changes it."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

import polars as pl
from isal import isal_zlib

from queuescope.store import parts as files
from queuescope.store.last_build import Part
from queuescope.store.location import CURRENT, Parts, part_name
from queuescope.store.tables import SCHEMAS


def checksum(file: Path) -> int:
    return isal_zlib.crc32(file.read_bytes())


class Shelf:
    def __init__(self, warehouse: Path, parts: Iterable[Part] = ()) -> None:
        self._warehouse = warehouse
        self._known = {part.name: part for part in parts}
        self._files: Parts = defaultdict(list)
        for name in self._known:
            if (table := name.partition("/")[0]) in SCHEMAS:
                self._files[table].append(warehouse / CURRENT / name)

    def rows(self, table: str, of: Collection[str] | None = None) -> pl.LazyFrame:
        """All its rows, or those `of` some raw files."""
        found = self._files[table] if of is None else self._holding(table, sorted(of))
        rows = files.scan_parts(found) if found else pl.LazyFrame(schema=SCHEMAS[table])
        return rows if of is None else rows.filter(pl.col("path").is_in(list(of)))

    def add(self, parts: Mapping[str, list[Path]]) -> None:
        for table, more in parts.items():
            self._files[table] += more

    def take_from(self, other: "Shelf") -> None:
        self.add(other._files)

    def put(self, table: str, rows: pl.DataFrame) -> None:
        if rows.height:
            self._files[table].append(files.write_part(self._warehouse, table, _conformed(rows.lazy(), table)))

    def replace(self, table: str, rows: pl.DataFrame) -> None:
        if not self.rows(table).collect().equals(rows):
            self._files[table] = []
            self.put(table, rows)

    def forget(self, paths: Collection[str]) -> None:
        """Remove every row of these raw files."""
        in_order = sorted(paths) if any(self._files.values()) else []
        for table in list(self._files):
            if touched := self._holding(table, in_order):
                is_theirs = pl.col("path").is_in(in_order)
                self._swap(table, touched, files.without_rows(self._warehouse, table, touched, is_theirs))

    def rename(self, paths: Mapping[str, str]) -> None:
        for table in list(self._files):
            for part in self._holding(table, sorted(paths)):
                self._rewrite(table, part, lambda rows: rows.with_columns(pl.col("path").replace(paths)))

    def conform(self) -> None:
        """Give every part today's columns. Those that an earlier reader did not fill are unknown."""
        for table, found in list(self._files.items()):
            for part in found:
                if files.scan_parts([part]).collect_schema() != _as_read_back(table):
                    self._rewrite(table, part, lambda rows: rows)

    def finish(self) -> list[Part]:
        """Merge small parts, and describe those that the ledger does not know yet."""
        found = [part for table in SCHEMAS for part in files.compacted(self._warehouse, table, self._files[table])]
        new = [part for part in found if self._known.get(part_name(part), Part("")).checksum is None]
        ends = pl.col("path").min().alias("first"), pl.col("path").max().alias("last")
        ranges = pl.collect_all(files.scan_parts([part]).select(ends) for part in new)
        for part, paths in zip(new, ranges, strict=True):
            self._known[part_name(part)] = Part(part_name(part), checksum(part), *paths.row(0))
        # Format 1 kept a part with no rows for each empty table.
        return [known for part in found if (known := self._known[part_name(part)]).first_path is not None]

    def _holding(self, table: str, sorted_paths: list[str]) -> list[Path]:
        """The parts that may hold rows of these raw files."""

        def may_hold(part: Part) -> bool:
            nearest = bisect.bisect_left(sorted_paths, part.first_path or "")
            return nearest < len(sorted_paths) and part.may_hold(sorted_paths[nearest])

        return [part for part in self._files[table] if may_hold(self._known.get(part_name(part), Part("")))]

    def _rewrite(self, table: str, part: Path, change: Callable[[pl.LazyFrame], pl.LazyFrame]) -> None:
        rows = _conformed(change(files.scan_parts([part])), table)
        self._swap(table, [part], [files.write_part(self._warehouse, table, rows)])

    def _swap(self, table: str, old: list[Path], new: list[Path]) -> None:
        self._files[table] = [part for part in self._files[table] if part not in set(old) - set(new)]
        self._files[table] += [part for part in new if part not in old]


def _conformed(rows: pl.LazyFrame, table: str) -> pl.LazyFrame:
    present = rows.collect_schema()
    return rows.with_columns(
        (pl.col(name) if name in present else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in SCHEMAS[table].items()
    ).select(SCHEMAS[table].names())


def _as_read_back(table: str) -> pl.Schema:
    """Parquet keeps a choice among a few texts as plain text."""
    return pl.Schema(
        {name: pl.String() if dtype in (pl.Enum, pl.Categorical) else dtype for name, dtype in SCHEMAS[table].items()}
    )
