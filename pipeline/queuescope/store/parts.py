"""Write, filter and merge the Parquet parts of the stored tables. A part is replaced, never changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from queuescope.store.location import Parts, new_part

PART_BYTES_IN_MEMORY = 40 << 20
# A table's small parts are merged once there are this many, into parts of about MERGED_BYTES.
MAX_SMALL_PARTS = 32
SMALL_BYTES = 1 << 20
MERGED_BYTES = 8 << 20
ROW_GROUP_ROWS = 122_880

_SELDOM_REPEATED = ("categories", "fields")
_FILTERED_BY = ["path", "run_key", "observed_at", "type"]


def write_tables(warehouse: Path, chunks: Iterable[dict[str, pl.DataFrame]]) -> Parts:
    """Write a stream of frames, holding only so much of each table at a time."""
    parts: Parts = defaultdict(list)
    waiting: dict[str, list[pl.DataFrame]] = defaultdict(list)
    waiting_bytes: dict[str, float] = defaultdict(float)

    def flush(table: str) -> None:
        parts[table].append(write_part(warehouse, table, pl.concat(waiting.pop(table)).lazy()))
        del waiting_bytes[table]

    for chunk in chunks:
        for table, frame in chunk.items():
            if frame.height:
                waiting[table].append(frame)
                waiting_bytes[table] += frame.estimated_size()
                if waiting_bytes[table] >= PART_BYTES_IN_MEMORY:
                    flush(table)
    for table in list(waiting):
        flush(table)
    return dict(parts)


def write_part(warehouse: Path, table: str, rows: pl.LazyFrame) -> Path:
    """Through pyarrow for its delta encoding, in which counters take a third less room and half the time to read."""
    part, frame = new_part(warehouse, table), rows.collect()
    integers = {name for name, type in frame.schema.items() if type.is_integer() or type == pl.Datetime}
    pq.write_table(
        frame.to_arrow(compat_level=pl.CompatLevel.newest()),
        part,
        # Differences are small already, and LZ4 finds nearly as much in them as zstd does.
        compression={name: "lz4" if name in integers else "zstd" for name in frame.columns},
        row_group_size=ROW_GROUP_ROWS,
        write_batch_size=1 << 14,
        column_encoding=dict.fromkeys(integers, "DELTA_BINARY_PACKED"),
        use_dictionary=[name for name in frame.columns if name not in integers and name not in _SELDOM_REPEATED],
        write_statistics=_FILTERED_BY,
        store_schema=False,
    )
    return part


def scan_parts(parts: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(parts, glob=False, hive_partitioning=False)


def without_rows(warehouse: Path, table: str, parts: list[Path], unwanted: pl.Expr) -> list[Path]:
    """The parts less some rows. Those that hold none of the rows are kept as they are."""
    counts = pl.collect_all(scan_parts([part]).select(unwanted.sum().alias("unwanted"), pl.len()) for part in parts)
    kept = []
    for part, count in zip(parts, counts, strict=True):
        unwanted_rows, rows = count.row(0)
        if unwanted_rows == 0:
            kept.append(part)
        elif unwanted_rows < rows:
            kept.append(write_part(warehouse, table, scan_parts([part]).remove(unwanted)))
    return kept


def compacted(warehouse: Path, table: str, parts: list[Path]) -> list[Path]:
    """Merge small parts now and then: doing it every night would make every night redo the runs in them."""
    small = [part for part in parts if part.stat().st_size < SMALL_BYTES]
    if len(small) < MAX_SMALL_PARTS:
        return parts
    merged = [write_part(warehouse, table, scan_parts(group)) for group in _groups(small)]
    return sorted(set(parts) - set(small)) + merged


def _groups(parts: list[Path]) -> Iterator[list[Path]]:
    group, size = [], 0
    for part in parts:
        group.append(part)
        size += part.stat().st_size
        if size >= MERGED_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
