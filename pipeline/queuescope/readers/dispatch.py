"""Hand batches of documents to their readers, and account for every document."""

from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock

import polars as pl

from queuescope.errors import first_line
from queuescope.readers.base import Batch, Format, Name, Tables, merge, problems
from queuescope.readers.formats import FORMATS
from queuescope.readers.sorting import Sorter
from queuescope.sources.unpack import Document

BATCH_CHARS = 28 << 20
# Counted from a document's own start, so that where it is parted never depends on its neighbours.
DOCUMENT_CHARS = 40 << 20

_SOURCE = {"path": pl.String(), "member": pl.String()}
_COLUMNS: dict[str, Mapping[str, pl.DataType]] = {
    "documents": {"format": pl.String(), "status": pl.String(), "records": pl.Int64()},
    "problems": {"line": pl.Int64(), "kind": pl.String(), "message": pl.String()},
    **{table: columns for format in FORMATS for table, columns in format.tables.items()},
}
SCHEMAS = {name: pl.Schema({**_SOURCE, **columns}) for name, columns in _COLUMNS.items()}

_FAULTS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError, IndexError)

_Result = tuple[Format, list[Name], Tables]


def _read_isolating_faults(format: Format, batch: Batch) -> Tables:
    """Halve a batch that its reader cannot take, until the fault costs one document only."""
    assert format.read
    memory = dict(batch.memory)
    try:
        return format.read(batch)
    except _FAULTS as error:
        if len(batch.names) == 1:
            where = pl.DataFrame({"doc": [0], "line": [batch.first_line]}, {"doc": pl.UInt32, "line": pl.Int64})
            return problems(where, f"could not be read as {format.name}: {first_line(error)[:200]}")
    batch.memory.update(memory)
    middle = len(batch.names) // 2
    before = [piece for piece in batch.pieces if piece[0] < middle]
    after = [(doc - middle, text) for doc, text in batch.pieces if doc >= middle]
    first = _read_isolating_faults(format, Batch(batch.memory, batch.names[:middle], before, False, batch.first_line))
    second = _read_isolating_faults(format, Batch(batch.memory, batch.names[middle:], after, batch.unfinished))
    return merge(first, {name: rows.with_columns(pl.col("doc") + middle) for name, rows in second.items()})


def _read(format: Format, batch: Batch) -> _Result:
    tables = _read_isolating_faults(format, batch)
    batch.pieces = []
    return format, batch.names, {table: rows for table, rows in tables.items() if len(rows)}


def _read_all(batches: Iterator[tuple[Format, Batch]], jobs: int) -> Iterator[_Result]:
    """In order. With several jobs, the next batches are being read while the caller is busy with one."""
    if jobs == 1:
        yield from (_read(format, batch) for format, batch in batches)
        return
    with ThreadPoolExecutor(jobs) as pool:
        reading: deque[Future[_Result]] = deque()
        for format, batch in batches:
            if batch.first_line > 1:
                wait(reading)
            reading.append(pool.submit(_read, format, batch))
            if len(reading) >= jobs:
                yield reading.popleft().result()
        while reading:
            yield reading.popleft().result()


def _in_turn(batches: Iterator[tuple[Format, Batch]], turn: Lock) -> Iterator[tuple[Format, Batch]]:
    while True:
        with turn:
            batch = next(batches, None)
        if batch is None:
            return
        yield batch


def read_documents(documents: Iterable[Document], jobs: int = 1, turn: "Lock | None" = None) -> Generator[Tables]:
    """Rows for the stored tables, a batch at a time. A day's checkpoint must come just before its log.

    `turn` is held while the documents of a batch are gathered.
    """
    sorter = Sorter(BATCH_CHARS, DOCUMENT_CHARS)
    counts: dict[Name, int] = defaultdict(int)
    damaged: set[Name] = set()
    for format, names, tables in _read_all(_in_turn(sorter.batches(documents), turn or Lock()), jobs):
        for table in tables.keys() & format.counted:
            for doc, count in tables[table]["doc"].value_counts().rows():
                counts[names[doc]] += count
        if "problems" in tables:
            damaged.update(names[doc] for doc in tables["problems"].filter(kind="skipped")["doc"].unique())
        sources = pl.DataFrame(list(zip(*names, strict=True)), _SOURCE, orient="col")
        yield {table: sources[rows["doc"]].hstack(rows)[list(SCHEMAS[table])] for table, rows in tables.items()}
    damaged.update(refusal[:2] for refusal in sorter.refusals)

    def status(name: Name, format: Format | None) -> str:
        if format and not format.read:
            return "ignored"
        return "failed" if name in damaged and not counts[name] else "read"

    outcomes = [
        (*name, format and format.name, status(name, format), counts[name]) for name, format in sorter.formats.items()
    ]
    yield {
        "documents": pl.DataFrame(outcomes, SCHEMAS["documents"], orient="row"),
        "problems": pl.DataFrame(sorter.refusals, SCHEMAS["problems"], orient="row"),
    }
