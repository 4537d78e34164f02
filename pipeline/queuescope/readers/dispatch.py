"""Recognise each document by its content, and hand documents of one format to their reader in batches."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import polars as pl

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

# Prose has no signature, so for these alone the name counts, once no format has matched.
_PROSE = re.compile(r"(?:^|/)(?:readme|notes|licen[cs]e|copying)(?:\.\w+)?$", re.IGNORECASE)
_README = Format("readme", bool)

Name = tuple[str, str | None]


def _recognise(head: str) -> Format | None:
    """Most documents show their format at once, and searching all of each head for every other format is slow."""
    opening = head[:_OPENING_CHARS]
    early = next((format for format in FORMATS if format.read and format.recognise(opening)), None)
    return early or next((format for format in FORMATS if format.recognise(head)), None)


def _why_unrecognised(head: str) -> str:
    if not head.strip():
        return "file is empty"
    if any(name in head for name in ("tasks_waiting", "tasks_submitted", "lastheardfrom")):
        return "names manager fields, but not as rows of a key and then its value, with the record's port or start"
    return "not in a format that queuescope reads"


def _read_isolating_faults(format: Format, batch: Batch) -> Tables:
    """Halve a batch that its reader cannot take, until the fault costs one document only."""
    assert format.read
    try:
        return format.read(batch)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError) as error:
        if len(batch.names) == 1:
            where = pl.DataFrame({"doc": [0], "line": [batch.first_line]}, {"doc": pl.UInt32, "line": pl.Int64})
            return problems(where, f"could not be read as {format.name}: {str(error).partition(chr(10))[0][:200]}")
    middle = len(batch.names) // 2
    before = [piece for piece in batch.pieces if piece[0] < middle]
    after = [(doc - middle, text) for doc, text in batch.pieces if doc >= middle]
    first = _read_isolating_faults(format, Batch(batch.memory, batch.names[:middle], before, False, batch.first_line))
    second = _read_isolating_faults(format, Batch(batch.memory, batch.names[middle:], after, batch.unfinished))
    return merge(first, {name: rows.with_columns(pl.col("doc") + middle) for name, rows in second.items()})


class _Dispatcher:
    def __init__(self) -> None:
        self.batches: dict[str, tuple[Format, Batch]] = {}
        self.formats: dict[Name, str | None] = {}
        self.ignored: set[Name] = set()
        self.damaged: set[Name] = set()
        self.counts: Counter[Name] = Counter()
        self.refusals: list[tuple[str, str | None, int, str, str]] = []

    def refuse(self, name: Name, line: int, message: str) -> None:
        self.damaged.add(name)
        self.refusals.append((*name, line, "skipped", message))

    def add(self, document: Document) -> Iterator[Tables]:
        name = document.path, document.member
        blocks = decode.blocks(document.stream)
        head = next(blocks)
        format = _recognise(head)
        if format is None and _PROSE.search(document.member or document.path):
            format = _README
        self.formats[name] = format.name if format else None
        if format is None:
            self.refuse(name, 1, _why_unrecognised(head))
        elif format.read is None:
            self.ignored.add(name)
        else:
            yield from self.add_pieces(name, format, decode.pieces(head, blocks, format.cut))

    def add_pieces(self, name: Name, format: Format, pieces: Iterator[str]) -> Iterator[Tables]:
        batch = (self.batches.get(format.name) or self.batches.setdefault(format.name, (format, Batch())))[1]
        size = 0
        try:
            for text in pieces:
                if size >= DOCUMENT_CHARS:
                    batch.unfinished, size = True, 0
                    yield self.flush(format, batch)
                if not batch.names or batch.names[-1] is not name:
                    batch.names.append(name)
                batch.pieces.append((len(batch.names) - 1, text))
                size += len(text)
                batch.size += len(text)
        except decode.TooLarge as error:
            self.refuse(name, batch.last_line() if size else 1, str(error))
        if batch.size >= BATCH_CHARS:
            yield self.flush(format, batch)

    def flush(self, format: Format, batch: Batch) -> Tables:
        names = pl.DataFrame(batch.names, _SOURCE, orient="row")
        tables = {}
        for table, rows in _read_isolating_faults(format, batch).items():
            if table in format.counted:
                self.counts.update({batch.names[doc]: count for doc, count in rows["doc"].value_counts().iter_rows()})
            if table == "problems":
                self.damaged.update(batch.names[doc] for doc in rows.filter(kind="skipped")["doc"].unique())
            if len(rows):
                tables[table] = names[rows["doc"]].hstack(rows)[list(SCHEMAS[table])]
        batch.first_line = batch.last_line() + 1 if batch.unfinished else 1
        batch.names, batch.pieces, batch.size, batch.unfinished = [], [], 0, False
        return tables

    def status(self, name: Name) -> str:
        if name in self.ignored:
            return "ignored"
        return "failed" if name in self.damaged and not self.counts[name] else "read"

    def close(self) -> Iterator[Tables]:
        for format, batch in self.batches.values():
            if batch.pieces:
                yield self.flush(format, batch)
        documents = [(*name, format, self.status(name), self.counts[name]) for name, format in self.formats.items()]
        yield {
            "documents": pl.DataFrame(documents, SCHEMAS["documents"], orient="row"),
            "problems": pl.DataFrame(self.refusals, SCHEMAS["problems"], orient="row"),
        }


def read_documents(documents: Iterable[Document]) -> Iterator[Tables]:
    """Rows for the stored tables, a batch at a time. A day's checkpoint must come before its log."""
    dispatcher = _Dispatcher()
    for document in documents:
        yield from dispatcher.add(document)
    yield from dispatcher.close()
