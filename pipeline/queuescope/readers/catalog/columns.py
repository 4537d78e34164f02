"""Spans of a text as polars columns. Scanners only find where things are; this makes names and values of them.

    text     port 9123⏎owner ada⏎port 9124⏎
    keys     spans 0-4, 10-15, 20-24    names()   an Enum of "port" and "owner", with the codes 0, 1, 0
    values   spans 5-9, 16-19, 25-29    values()  number 9123, NULL, 9124 and value NULL, "ada", NULL

Nine values in ten are whole numbers and a few keys repeat without end, so few strings are ever made.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from queuescope.compiled import helper, kernel, unsigned
from queuescope.readers.catalog.spans import MINUS, NINE, WORD, ZERO, Ints, Spans, Text, room

Words = NDArray[np.int64]

_MOST_DIGITS = 18  # More might not fit in 64 bits.
_NOT_A_NUMBER = -(2**63)


def strings(text: Text, spans: Spans) -> pl.Series:
    offsets = np.concatenate([[0], np.cumsum(spans.ends - spans.starts)])
    joined = np.empty(offsets[-1] + WORD, np.uint8)
    _join(_as_words(text.data), *spans, _as_words(joined.data))
    array = pa.LargeStringArray.from_buffers(len(spans.starts), pa.py_buffer(offsets), pa.py_buffer(joined))
    # By way of a frame, since a Series would import all of pyarrow.compute.
    return pl.DataFrame(pa.record_batch([array], ["text"])).to_series()


def names(text: Text, spans: Spans) -> pl.Series:
    """The spans as an Enum."""
    codes, firsts = room(2, len(spans.starts))
    slots = 1 << 12
    while (count := _number_alike(_as_words(text.data), *spans, np.zeros(slots, np.int32), codes, firsts)) < 0:
        slots *= 16
    distinct = strings(text, spans.take(firsts[:count]))
    return distinct.cast(pl.Enum(distinct)).gather(codes.view(np.uint32))


def values(text: Text, spans: Spans, decode: Callable[[pl.Series], pl.DataFrame] | None = None) -> pl.DataFrame:
    """The spans as number, value and quoted. A plain whole number has no `value`; 007 has both.

    `decode` turns the other spans' text into value and quoted, if it is not to be taken as it stands.
    """
    numbers = np.empty(len(spans.starts), np.int64)
    _whole_numbers(text.data, *spans, numbers)
    others = np.flatnonzero(numbers == _NOT_A_NUMBER)
    texts = strings(text, spans.take(others))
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
    return np.ndarray(len(data) - WORD + 1, "<i8", data, strides=1)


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
def _word(words: Words, at: int, end: int) -> int:
    """The eight bytes from `at`, with zeros for those from `end` on."""
    word = int(words[unsigned(at)])
    return word if end - at >= WORD else word & ((1 << 8 * (end - at)) - 1)


@helper
def _hash(words: Words, at: int, end: int) -> int:
    hashed = 0
    while at < end:
        word = _word(words, at, end)
        # Only 31 bits are multiplied, so that compiled code cannot overflow.
        hashed = ((hashed ^ word ^ (word >> 31)) & 0x7FFFFFFF) * 0x9E3779B1
        hashed, at = hashed ^ (hashed >> 32), at + WORD
    return hashed


@helper
def _are_alike(words: Words, at: int, end: int, other: int, other_end: int) -> bool:
    if end - at != other_end - other:
        return False
    while at < end and _word(words, at, end) == _word(words, other, other_end):
        at, other = at + WORD, other + WORD
    return at >= end


@kernel
def _number_alike(words: Words, starts: Ints, ends: Ints, slots: Ints, codes: Ints, firsts: Ints) -> int:
    """Give spans with the same bytes the same code, and note the first span of each code.

    `slots` is an empty hash table, which holds code + 1. Returns the number of codes, or -1 if it is too small.
    """
    count, mask = 0, len(slots) - 1
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        slot = unsigned(_hash(words, start, end) & mask)
        while slots[slot]:
            first = unsigned(firsts[unsigned(slots[slot] - 1)])
            if _are_alike(words, start, end, starts[first], ends[first]):
                break
            slot = unsigned((slot + 1) & mask)
        if not slots[slot]:
            if count > mask // 2:
                return -1
            firsts[count], slots[slot] = span, count + 1
            count += 1
        codes[span] = slots[slot] - 1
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
