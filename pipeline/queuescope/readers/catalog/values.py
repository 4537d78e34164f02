"""The values of pairs. Nine in ten are whole numbers, so text is made only of those that are asked for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import kernel, unsigned
from queuescope.readers.catalog import escapes
from queuescope.readers.catalog.spans import MINUS, NINE, ZERO, Flags, Ints, Spans, Text

Indexes = NDArray[np.integer]
Numbers = NDArray[np.int64]

NOT_A_NUMBER = -(2**63)

_MOST_DIGITS = 18  # More might not fit in 64 bits.
_QUOTE = ord('"')
_NULL = int.from_bytes(b"null", "little")


class Values(NamedTuple):
    numbers: Numbers
    # Some of them as `value` and `quoted`, which marks one that is known to be a string. A NULL removes its field.
    texts: Callable[[Indexes], pl.DataFrame]

    @staticmethod
    def at(text: Text, spans: Spans, *, in_json: int = 0) -> "Values":
        """The first `in_json` of these spans are JSON values, and the others stand as they are."""
        numbers = np.empty(len(spans.starts), np.int64)
        _whole_numbers(text.data, *spans, numbers)
        return Values(numbers, lambda which: _decoded(text, spans.take(which), which < in_json))

    @staticmethod
    def of(frame: pl.DataFrame) -> "Values":
        """From a column `value`, and perhaps `quoted`."""
        texts = frame.select("value", quoted="quoted" if "quoted" in frame else False)
        numbers = texts["value"].cast(pl.Int64, strict=False).fill_null(NOT_A_NUMBER)
        return Values(numbers.to_numpy(writable=True), texts.__getitem__)

    def are_null(self, which: Indexes) -> Flags:
        is_null: Flags = self.numbers.take(which) == NOT_A_NUMBER
        is_null[is_null.copy()] = self.texts(which[is_null])["value"].is_null().to_numpy()
        return is_null

    def whole_numbers(self, which: Indexes) -> pl.Series:
        """Also those that are quoted, or have a sign or zeros before them."""
        return self.texts(which)["value"].cast(pl.Int64, strict=False)


def _decoded(text: Text, spans: Spans, is_json: Flags) -> pl.DataFrame:
    """In JSON, a string loses its quotes and escapes, and `null` or no text is NULL."""
    (starts, ends), size = spans, spans.ends - spans.starts
    quoted = is_json & (size > 1)
    if quoted.any():
        quoted &= (text.bytes.take(starts) == _QUOTE) & (text.bytes.take(ends - 1) == _QUOTE)
    is_null = is_json & (size == 0)
    short = np.flatnonzero(is_json & (size == len("null")))
    is_null[short] = text.words[starts[short]] & 0xFFFFFFFF == _NULL
    values = text.strings(Spans(starts + quoted, ends - quoted), ~is_null)
    if text.has_backslash:
        strings = np.flatnonzero(quoted)
        values = values.scatter(strings, escapes.unescape(values.gather(strings)))
    return pl.DataFrame({"value": values, "quoted": quoted})


@kernel
def _whole_numbers(data: bytes, starts: Ints, ends: Ints, numbers: Numbers) -> None:
    """Read the spans that are digits, with perhaps a minus before them."""
    for span in range(len(starts)):
        start, end = unsigned(starts[span]), unsigned(ends[span])
        first = start + 1 if data[start] == MINUS else start
        at, number = first, 0
        while at < end and at - first < _MOST_DIGITS and ZERO <= data[at] <= NINE:
            number = number * 10 + data[at] - ZERO
            at += 1
        numbers[span] = (number if first == start else -number) if first < at == end else NOT_A_NUMBER
