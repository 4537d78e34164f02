"""Recognise each document by its content, and gather documents of one format into batches."""

from collections.abc import Iterable, Iterator

from queuescope.readers import strangers
from queuescope.readers.base import Batch, Format, Name, unit_of_document
from queuescope.readers.formats import FORMATS
from queuescope.sources import decode
from queuescope.sources.unpack import Document

_OPENING_CHARS = 1024
_OTHER = Format("other", bool)


def _recognise(name: str, head: str) -> Format | None:
    if strangers.is_code(name, head):
        return _OTHER
    # Most documents show their format at once, and searching all of each head for every other format is slow.
    opening = head[:_OPENING_CHARS]
    for format in FORMATS:
        if format.read and format.recognise(opening):
            return format
    return next((format for format in FORMATS if format.recognise(head)), None)


class Sorter:
    """A batch needs nothing from any other, unless it goes on with a long document: its `first_line` is then over 1."""

    def __init__(self, batch_chars: int, document_chars: int) -> None:
        self._batch_chars, self._document_chars = batch_chars, document_chars
        self._open: dict[str, tuple[Format, Batch]] = {}
        # Every document so far, and the problems (path, member, line, kind, message) of what reaches no reader.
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
        while self._open:
            format, batch = self._open.pop(next(iter(self._open)))
            if batch.pieces:
                yield format, batch

    def _add(self, name: Name, format: Format, pieces: Iterator[str]) -> Iterator[tuple[Format, Batch]]:
        batch = self._open[format.name][1] if format.name in self._open else self._begin(format, Batch())
        # A day's checkpoint stays with its log.
        if batch.size >= self._batch_chars and unit_of_document(batch.names[-1]) != unit_of_document(name):
            yield format, batch
            batch = self._begin(format, Batch())
        size = 0
        try:
            for text in pieces:
                if size >= self._document_chars:
                    batch.unfinished, size = True, 0
                    following = Batch(batch.memory, first_line=batch.last_line() + 1)
                    yield format, batch
                    batch = self._begin(format, following)
                if not batch.names or batch.names[-1] is not name:
                    batch.names.append(name)
                batch.pieces.append((len(batch.names) - 1, text))
                size += len(text)
                batch.size += len(text)
        except decode.TooLarge as error:
            self.refusals.append((*name, batch.last_line() if size else 1, "skipped", str(error)))

    def _begin(self, format: Format, batch: Batch) -> Batch:
        self._open[format.name] = format, batch
        return batch
