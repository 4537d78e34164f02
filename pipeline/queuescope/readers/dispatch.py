"""Recognise each document by its content, and hand documents of one format to their reader in batches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import polars as pl

from queuescope import threads
from queuescope.readers import strangers
from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.formats import FORMATS
from queuescope.sources import decode
from queuescope.sources.unpack import Document

BATCH_CHARS = 16 << 20
# Counted from a document's own start, so that where it is parted never depends on its neighbours.
DOCUMENT_CHARS = 40 << 20
_OPENING_CHARS = 1024

_SOURCE = {"path": pl.String(), "member": pl.String()}
_COLUMNS: dict[str, Mapping[str, pl.DataType]] = {
    "documents": {"format": pl.String(), "status": pl.String(), "records": pl.Int64()},
    "problems": {"line": pl.Int64(), "kind": pl.String(), "message": pl.String()},
    **{table: columns for format in FORMATS for table, columns in format.tables.items()},
}
SCHEMAS = {name: pl.Schema({**_SOURCE, **columns}) for name, columns in _COLUMNS.items()}

_FAULTS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError, IndexError)
_OTHER = Format("other", bool)

Name = tuple[str, str | None]


def _recognise(name: str, head: str) -> Format | None:
    """Most documents show their format at once, and searching all of each head for every other format is slow."""
    opening = head[:_OPENING_CHARS]
    for format in FORMATS:
        if format.read and format.recognise(opening):
            return format
    if strangers.is_named_as_code(name):
        return None
    return next((format for format in FORMATS if format.recognise(head)), None)


def _read_isolating_faults(format: Format, batch: Batch) -> Tables:
    """Halve a batch that its reader cannot take, until the fault costs one document only."""
    assert format.read
    try:
        return format.read(batch)
    except _FAULTS as error:
        if len(batch.names) == 1:
            where = pl.DataFrame({"doc": [0], "line": [batch.first_line]}, {"doc": pl.UInt32, "line": pl.Int64})
            return problems(where, f"could not be read as {format.name}: {str(error).partition(chr(10))[0][:200]}")
    middle = len(batch.names) // 2
    before = [piece for piece in batch.pieces if piece[0] < middle]
    after = [(doc - middle, text) for doc, text in batch.pieces if doc >= middle]
    first = _read_isolating_faults(format, Batch(batch.memory, batch.names[:middle], before, False, batch.first_line))
    second = _read_isolating_faults(format, Batch(batch.memory, batch.names[middle:], after, batch.unfinished))
    return merge(first, {name: rows.with_columns(pl.col("doc") + middle) for name, rows in second.items()})


class _Sorter:
    """Gathers documents into batches, and remembers those that went into none."""

    def __init__(self) -> None:
        self.open: dict[str, tuple[Format, Batch]] = {}
        self.formats: dict[Name, Format | None] = {}
        self.refusals: list[tuple[str, str | None, int, str, str]] = []

    def batches(self, documents: Iterable[Document]) -> Iterator[tuple[Format, Batch]]:
        for path, member, stream in documents:
            name, blocks = (path, member), decode.blocks(stream)
            head = next(blocks)
            format = self.formats[name] = _recognise(member or path, head)
            if format and format.read:
                yield from self._add(name, format, decode.pieces(head, blocks, format.cut))
            elif not format and (complaint := strangers.complaint(member or path, head)):
                self.refusals.append((*name, 1, "skipped", complaint))
            else:
                self.formats[name] = format or _OTHER
        yield from ((format, batch) for format, batch in self.open.values() if batch.pieces)

    def _add(self, name: Name, format: Format, pieces: Iterator[str]) -> Iterator[tuple[Format, Batch]]:
        batch = self.open[format.name][1] if format.name in self.open else self._begin(format, Batch())
        size = 0
        try:
            for text in pieces:
                if size >= DOCUMENT_CHARS:
                    batch.unfinished, size = True, 0
                    yield format, batch
                    batch = self._begin(format, Batch(batch.memory, first_line=batch.last_line() + 1))
                if not batch.names or batch.names[-1] is not name:
                    batch.names.append(name)
                batch.pieces.append((len(batch.names) - 1, text))
                size += len(text)
                batch.size += len(text)
        except decode.TooLarge as error:
            self.refusals.append((*name, batch.last_line() if size else 1, "skipped", str(error)))
        if batch.size >= BATCH_CHARS:
            self._begin(format, Batch(batch.memory))
            yield format, batch

    def _begin(self, format: Format, batch: Batch) -> Batch:
        self.open[format.name] = format, batch
        return batch


def _read(sorter: _Sorter, batches: Iterator[tuple[Format, Batch]]) -> Iterator[Tables]:
    counts: Counter[Name] = Counter()
    damaged: set[Name] = set()
    for format, batch in batches:
        names = pl.DataFrame(list(zip(*batch.names, strict=True)), _SOURCE, orient="col")
        tables = {table: rows for table, rows in _read_isolating_faults(format, batch).items() if len(rows)}
        for table in tables.keys() & format.counted:
            counts.update({batch.names[doc]: count for doc, count in tables[table]["doc"].value_counts().iter_rows()})
        if "problems" in tables:
            damaged.update(batch.names[doc] for doc in tables["problems"].filter(kind="skipped")["doc"].unique())
        yield {table: names[rows["doc"]].hstack(rows)[list(SCHEMAS[table])] for table, rows in tables.items()}
    damaged.update(refusal[:2] for refusal in sorter.refusals)

    def status(name: Name, format: Format | None) -> str:
        if format and not format.read:
            return "ignored"
        return "failed" if name in damaged and not counts[name] else "read"

    documents = [
        (*name, format and format.name, status(name, format), counts[name]) for name, format in sorter.formats.items()
    ]
    yield {
        "documents": pl.DataFrame(documents, SCHEMAS["documents"], orient="row"),
        "problems": pl.DataFrame(sorter.refusals, SCHEMAS["problems"], orient="row"),
    }


def read_documents(documents: Iterable[Document], *, overlap: bool = False) -> Iterator[Tables]:
    """Rows for the stored tables, a batch at a time. A day's checkpoint must come before its log.

    With `overlap`, one thread unpacks the next batch and another reads it while the caller is busy with the last.
    """
    sorter = _Sorter()
    if overlap:
        return threads.ahead(_read(sorter, threads.ahead(sorter.batches(documents))))
    return _read(sorter, sorter.batches(documents))
