"""Text as one run of bytes, and spans of it: where its lines, keys and values start and end."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from queuescope.compiled import expect, helper, kernel, unsigned

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
Words = NDArray[np.int64]
Found = TypeVar("Found")

NUL, TAB, NEWLINE, SPACE, MINUS, ZERO, NINE = b"\0\t\n -09"
# Decoded text has no CR, so a reader may put one in to part a line without changing the numbers of later lines.
SOFT_BREAK = "\r"
CR = ord(SOFT_BREAK)
# The text is padded by this many bytes, so that as many can be read at once from any position.
WORD = 8
_SPARE_ROWS = 1 << 16
_LOW_BITS = 0x0101010101010101
_NO_BREAK = tuple("\u00a0".encode())


class Spans(NamedTuple):
    starts: Ints
    ends: Ints

    def take(self, which: NDArray[np.integer]) -> "Spans":
        return Spans(self.starts.take(which), self.ends.take(which))

    @staticmethod
    def join(*parts: "Spans") -> "Spans":
        return Spans(*map(np.concatenate, zip(*parts, strict=True)))


def room(columns: int, rows: int) -> Ints:
    """Room for what a scanner finds, indexed [column, row]."""
    return np.empty((columns, rows), np.int32)


def with_room(scan: Callable[[int], Found], *, usual: int, most: int) -> Found:
    """Scan with room for the usual number of rows, and again if that is too few. The most would take fresh memory."""
    try:
        return scan(min(most, usual + _SPARE_ROWS))
    except IndexError:
        return scan(most)


class Text:
    """The pieces of a batch as one run of bytes that ends in a newline, and the span of each line."""

    def __init__(self, pieces: Sequence[tuple[int, str]], first_lines: Mapping[int, int]) -> None:
        encoded = [(re.sub("\0+", "\0", text) if "\0" in text else text).encode() for _, text in pieces]
        piece_ends = np.cumsum([len(piece) + 1 for piece in encoded]) - 1
        self.data = b"\n".join([*encoded, b" " * WORD])
        del encoded
        expect(len(self.data))
        self.bytes, self.words = np.frombuffer(self.data, np.uint8), _as_words(self.data)

        controls = with_room(self._controls, usual=len(self.data) // 12, most=len(self.data))
        found = self.bytes.take(controls)
        is_break = (found == NEWLINE) | (found == CR)
        self.spans = _between(controls[is_break])

        docs = np.array([doc for doc, _ in pieces])
        is_last_piece = np.diff(docs, append=-1) != 0
        self.documents = _between(piece_ends[is_last_piece])
        # One row for each of `spans`: doc, line.
        self.lines = _numbered(
            docs[is_last_piece], self.line_at(self.documents.starts), found[is_break] == NEWLINE, first_lines
        )
        # Which of them hold zero bytes, as a crash or a failing disk leaves them.
        self.zeroed: list[int] = sorted(set(self.line_at(controls[found == NUL]).tolist()))

    def _controls(self, rows: int) -> Ints:
        found = np.empty(rows, np.int32)
        return found[: _find_controls(self.data, self.words, found)]

    def line_at(self, positions: NDArray[np.integer]) -> NDArray[np.intp]:
        """The row of `lines` in which each position lies."""
        return np.searchsorted(self.spans.ends, positions.astype(np.int32))

    @functools.cached_property
    def has_backslash(self) -> bool:
        return b"\\" in self.data

    def strings(self, spans: Spans, is_known: Flags | None = None) -> pl.Series:
        offsets = np.concatenate([[0], np.cumsum(spans.ends - spans.starts)])
        joined = np.empty(offsets[-1] + WORD, np.uint8)
        _join(self.words, *spans, _as_words(joined.data))
        known = None if is_known is None else pa.py_buffer(np.packbits(is_known, bitorder="little"))
        array = pa.LargeStringArray.from_buffers(len(spans.starts), pa.py_buffer(offsets), pa.py_buffer(joined), known)
        # By way of a frame, since a Series would import all of pyarrow.compute.
        return pl.DataFrame(pa.record_batch([array], ["text"])).to_series()


def _as_words(data: bytes | memoryview) -> Words:
    """The eight bytes from each position as one number, to search, compare and copy text in fewer steps."""
    return np.ndarray(len(data) - WORD + 1, "<i8", data, strides=1)


def _between(breaks: NDArray[np.integer]) -> Spans:
    return Spans(np.concatenate([[0], breaks[:-1] + 1], dtype=np.int32), breaks.astype(np.int32, copy=False))


def _numbered(
    docs: NDArray[np.intp], doc_rows: NDArray[np.intp], is_counted: Flags, first_lines: Mapping[int, int]
) -> pl.DataFrame:
    """Give each line its document and number. A document that is not in `first_lines` starts at 1."""
    sizes = np.diff(doc_rows, append=len(is_counted))
    counted_before = np.cumsum(is_counted, dtype=np.int32) - is_counted
    shifts = np.array([first_lines.get(doc, 1) for doc in docs.tolist()]) - counted_before[doc_rows]
    return pl.DataFrame({"doc": docs.astype(np.uint32).repeat(sizes), "line": counted_before + shifts.repeat(sizes)})


@kernel
def _find_controls(data: bytes, words: Words, found: Ints) -> int:
    """Where the bytes up to CR are, which include the line breaks and zeros."""
    count = 0
    for start in range(0, len(words), WORD):
        # Such a byte has its four high bits clear, which seldom holds for any of eight.
        word = int(words[start])
        high = word | word >> 1
        if (high >> 4 | high >> 6) & _LOW_BITS != _LOW_BITS:
            for at in range(unsigned(start), unsigned(start) + WORD):
                found[unsigned(count)] = at
                count += data[at] <= CR
    return count


@kernel
def _join(words: Words, starts: Ints, ends: Ints, joined: Words) -> None:
    size = 0
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        # What is copied from beyond a span's end is written over by the next.
        for at in range(0, end - start, WORD):
            joined[unsigned(size + at)] = words[unsigned(start + at)]
        size += end - start


@helper
def trimmed(data: bytes, start: int, end: int) -> tuple[int, int]:
    """Without spaces, tabs, and the no-break spaces that text gains in a browser."""
    start, end = unsigned(start), unsigned(end)
    while start < end:
        first, last = data[start], data[end - 1]
        if first in (SPACE, TAB):
            start += 1
        elif last in (SPACE, TAB):
            end -= 1
        elif first == _NO_BREAK[0] and data[start + 1] == _NO_BREAK[1]:
            start += 2
        elif last == _NO_BREAK[1] and data[end - 2] == _NO_BREAK[0]:
            end -= 2
        else:
            break
    return start, end


@helper
def find(data: bytes, byte: int, start: int, end: int) -> int:
    """Where the byte first occurs, or else `end`."""
    start = unsigned(start)
    while start < end and data[start] != byte:
        start += 1
    return start
