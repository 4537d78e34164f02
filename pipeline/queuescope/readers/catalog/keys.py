"""Keys as codes, so that a question about millions of keys is asked once for each spelling."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import expect, helper, kernel, unsigned
from queuescope.fields import CURRENT_NAMES
from queuescope.readers.catalog.spans import WORD, Flags, Ints, Spans, Text, Words, room


class Keys(NamedTuple):
    """`port owner port` is the codes 0, 1, 0 and the spellings "port" and "owner". Two codes may share a spelling."""

    codes: Ints
    spellings: list[str]

    @staticmethod
    def at(text: Text, spans: Spans) -> "Keys":
        codes, firsts = room(2, len(spans.starts))
        slots = 1 << 12
        while (count := _number_alike(text.words, *spans, np.zeros(slots, np.int32), codes, firsts)) < 0:
            slots *= 16
        return Keys(codes, text.strings(spans.take(firsts[:count])).to_list())

    @staticmethod
    def of(enum: pl.Series) -> "Keys":
        """A NULL gets the code of some other key."""
        assert isinstance(enum.dtype, pl.Enum)
        return Keys(enum.to_physical().fill_null(0).to_numpy().astype(np.int32), enum.dtype.categories.to_list())

    def take(self, which: NDArray[np.integer]) -> "Keys":
        return Keys(self.codes.take(which), self.spellings)

    def respelled(self, respell: Callable[[str], str]) -> "Keys":
        return Keys(self.codes, list(map(respell, self.spellings)))

    def passing(self, test: Callable[[str], object]) -> Flags:
        """For each code."""
        return np.array([bool(test(key)) for key in self.spellings], np.bool_)

    def where(self, test: Callable[[str], object]) -> Flags:
        passes = self.passing(test)
        return passes.take(self.codes) if passes.any() else np.zeros(len(self.codes), np.bool_)

    def as_enum(self, rename: Callable[[str], str | None] = str) -> pl.Series:
        which = pl.Series(self.codes.view(np.uint32))
        return as_enum(pl.Series("key", map(rename, self.spellings), pl.String)).gather(which)


def as_enum(strings: pl.Series) -> pl.Series:
    expect(len(strings))
    return strings.cast(pl.Enum(strings.drop_nulls().unique(maintain_order=True)))


def where_key(enum: pl.Series, test: Callable[[str], object]) -> pl.Series:
    """A NULL key does not pass."""
    return pl.Series(Keys.of(enum).where(test)) & enum.is_not_null()


def field_of(key: str) -> str | None:
    """The registry's name for a key, in any case and under any old name."""
    return CURRENT_NAMES.get(key.lower())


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
