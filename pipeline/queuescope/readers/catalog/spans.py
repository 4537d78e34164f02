"""Text as bytes, and spans of it as columns. Scanners only find where things are; this makes names and values of them.

    bytes    port 9123⏎owner ada⏎port 9124⏎
    keys     spans 0-4, 10-15, 20-24    names()   an Enum of "port" and "owner", with the codes 0, 1, 0
    values   spans 5-9, 16-19, 25-29    values()  number 9123, NULL, 9124 and value NULL, "ada", NULL

Nine values in ten are whole numbers and a few keys repeat without end, so few strings are ever made.
"""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from queuescope.compiled import expect, helper, kernel, unsigned

Ints = NDArray[np.int32]
Words = NDArray[np.int64]

NUL, TAB, NEWLINE, SPACE, MINUS, ZERO, NINE = b"\0\t\n -09"
# Decoded text has no CR, so a reader may put one in to part a line without changing the numbers of later lines.
SOFT_BREAK = "\r"
CR = ord(SOFT_BREAK)
_WORD = 8
_MOST_DIGITS = 18  # More might not fit in 64 bits.
_NOT_A_NUMBER = -(2**63)


class Spans(NamedTuple):
    starts: Ints
    ends: Ints

    def take(self, which: NDArray[np.integer]) -> "Spans":
        return Spans(self.starts.take(which), self.ends.take(which))

    @staticmethod
    def join(*parts: "Spans") -> "Spans":
        return Spans(*map(np.concatenate, zip(*parts, strict=True)))


def table(columns: int, rows: int) -> Ints:
    """Room for what a scanner finds, as table[column, row]. Rows that stay unused take no memory."""
    return np.empty((columns, rows), np.int32)


class Text:
    """The pieces of a batch as one run of bytes that ends in a newline, and the span of each line."""

    def __init__(self, pieces: Sequence[tuple[int, str]], first_lines: Mapping[int, int]) -> None:
        buffer, piece_ends = io.BytesIO(), []
        for _, text in pieces:
            buffer.write((re.sub("\0+", "\0", text) if "\0" in text else text).encode())
            piece_ends.append(buffer.tell())
            buffer.write(b"\n")
        buffer.write(b" " * _WORD)
        self.data = buffer.getvalue()
        expect(len(self.data))
        self._words = _as_words(self.data)
        every_byte = np.frombuffer(self.data, np.uint8)
        controls = np.flatnonzero(every_byte <= CR)
        found = every_byte.take(controls)
        is_break = (found == NEWLINE) | (found == CR)
        self.spans = _between(controls[is_break])

        docs = np.array([doc for doc, _ in pieces])
        is_last_piece = np.diff(docs, append=-1) != 0
        self.documents = _between(np.array(piece_ends)[is_last_piece])
        # One row for each of `spans`: doc, line.
        self.lines = _numbered(
            docs[is_last_piece], self.line_at(self.documents.starts), found[is_break] == NEWLINE, first_lines
        )
        # Which of them hold zero bytes, as a crash or a failing disk leaves them.
        self.zeroed: list[int] = sorted(set(self.line_at(controls[found == NUL]).tolist()))

    def line_at(self, positions: NDArray[np.integer]) -> NDArray[np.intp]:
        """The row of `lines` in which each position lies."""
        return np.searchsorted(self.spans.ends, positions.astype(np.int32))

    def strings(self, spans: Spans) -> pl.Series:
        offsets = np.concatenate([[0], np.cumsum(spans.ends - spans.starts)])
        joined = np.empty(offsets[-1] + _WORD, np.uint8)
        _join(joined, self._words, *spans, _as_words(joined.data))
        array = pa.LargeStringArray.from_buffers(len(spans.starts), pa.py_buffer(offsets), pa.py_buffer(joined))
        return pl.DataFrame(pa.record_batch([array], ["text"])).to_series()

    def names(self, spans: Spans) -> pl.Series:
        """The spans as an Enum, whose categories are in order of first appearance."""
        codes, firsts = table(2, len(spans.starts))
        slots = 1 << 12
        while (count := _number_alike(self._words, *spans, np.zeros(slots, np.int32), codes, firsts)) < 0:
            slots *= 16
        distinct = self.strings(spans.take(firsts[:count]))
        return distinct.cast(pl.Enum(distinct)).gather(codes.view(np.uint32))

    def values(self, spans: Spans, decode: Callable[[pl.Series], pl.DataFrame] | None = None) -> pl.DataFrame:
        """The spans as number, value and quoted. A plain whole number has no `value`; 007 has both.

        `decode` turns the other spans' text into value and quoted, if it is not to be taken as it stands.
        """
        numbers = np.empty(len(spans.starts), np.int64)
        _whole_numbers(self.data, *spans, numbers)
        others = np.flatnonzero(numbers == _NOT_A_NUMBER)
        texts = self.strings(spans.take(others))
        decoded = decode(texts) if decode else texts.to_frame("value").with_columns(quoted=False)
        at = pl.Series(others, dtype=pl.UInt32)
        places = at.clear(len(numbers)).scatter(at, np.arange(len(at), dtype=np.uint32))
        return pl.DataFrame(
            {
                "number": pl.Series(numbers).scatter(at, decoded["value"].cast(pl.Int64, strict=False)),
                "value": decoded["value"].gather(places),
                "quoted": pl.repeat(False, len(numbers), eager=True).scatter(at.filter(decoded["quoted"]), True),
            }
        )


def _as_words(data: bytes | memoryview) -> Words:
    """The eight bytes from each position as one number, so that spans are compared and copied in fewer steps."""
    return np.ndarray(len(data) - _WORD + 1, "<i8", data, strides=1)


def _between(breaks: NDArray[np.integer]) -> Spans:
    return Spans(np.concatenate([[0], breaks[:-1] + 1], dtype=np.int32), breaks.astype(np.int32, copy=False))


def _numbered(
    docs: NDArray[np.intp], doc_rows: NDArray[np.intp], is_counted: NDArray[np.bool_], first_lines: Mapping[int, int]
) -> pl.DataFrame:
    """Give each line its document and number. A document that is not in `first_lines` starts at 1."""
    sizes = np.diff(doc_rows, append=len(is_counted))
    counted_before = np.cumsum(is_counted, dtype=np.int32) - is_counted
    shifts = np.array([first_lines.get(doc, 1) for doc in docs.tolist()]) - counted_before[doc_rows]
    return pl.DataFrame({"doc": docs.astype(np.uint32).repeat(sizes), "line": counted_before + shifts.repeat(sizes)})


@helper
def trimmed(data: bytes, start: int, end: int) -> tuple[int, int]:
    start, end = unsigned(start), unsigned(end)
    while start < end and (data[start] == SPACE or data[start] == TAB):
        start += 1
    while start < end and (data[end - 1] == SPACE or data[end - 1] == TAB):
        end -= 1
    return start, end


@helper
def find(data: bytes, byte: int, start: int, end: int) -> int:
    """Where the byte first occurs, or else `end`."""
    start = unsigned(start)
    while start < end and data[start] != byte:
        start += 1
    return start


@kernel
def _join(joined: NDArray[np.uint8], words: Words, starts: Ints, ends: Ints, joined_words: Words) -> None:
    size = 0
    for span in range(len(starts)):
        start, end = unsigned(starts[span]), ends[span]
        # What is copied from beyond a span's end is written over by the next.
        for at in range(0, end - start, _WORD):
            joined_words[unsigned(size + at)] = words[unsigned(start + at)]
        size += end - start


@helper
def _word(words: Words, at: int, end: int) -> int:
    """The eight bytes from `at`, with zeros for those from `end` on."""
    word = int(words[unsigned(at)])
    return word if end - at >= _WORD else word & (1 << 8 * (end - at)) - 1


@kernel
def _number_alike(words: Words, starts: Ints, ends: Ints, slots: Ints, codes: Ints, firsts: Ints) -> int:
    """Give spans with the same bytes the same code, and note the first span of each code.

    `slots` is an empty hash table, which holds code + 1. Returns the number of codes, or -1 if it is too small.
    """
    count, mask = 0, len(slots) - 1
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        hashed, at = 0, start
        while at < end:
            word = _word(words, at, end)
            hashed = ((hashed ^ word ^ word >> 31) & 0x7FFFFFFF) * 0x9E3779B1
            hashed, at = hashed ^ hashed >> 32, at + _WORD
        slot = hashed & mask
        while slots[unsigned(slot)]:
            first = unsigned(firsts[unsigned(slots[unsigned(slot)] - 1)])
            shift, at = starts[first] - start, start
            if ends[first] == end + shift:
                while at < end and _word(words, at, end) == _word(words, at + shift, end + shift):
                    at += _WORD
                if at >= end:
                    break
            slot = (slot + 1) & mask
        if not slots[unsigned(slot)]:
            if count > mask // 2:
                return -1
            firsts[count], slots[slot] = span, count + 1
            count += 1
        codes[span] = slots[unsigned(slot)] - 1
    return count


@kernel
def _whole_numbers(data: bytes, starts: Ints, ends: Ints, numbers: NDArray[np.int64]) -> None:
    """Read the spans that spell a whole number as it would be printed, so that their text need not be kept."""
    for span in range(len(starts)):
        start, end = unsigned(starts[span]), unsigned(ends[span])
        first = start + 1 if data[start] == MINUS else start
        at, number = first, 0
        while at < end and at - first < _MOST_DIGITS and ZERO <= data[at] <= NINE:
            number = number * 10 + data[at] - ZERO
            at += 1
        is_plain = first < at == end and (data[first] != ZERO or end - start == 1)
        numbers[span] = (number if first == start else -number) if is_plain else _NOT_A_NUMBER
