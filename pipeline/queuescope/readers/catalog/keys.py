"""Columns of keys. They are Enums, so a question about millions of keys is asked once for each spelling."""

from collections.abc import Callable

import numpy as np
import polars as pl

from queuescope.compiled import expect
from queuescope.fields import CURRENT_NAMES


def as_keys(strings: pl.Series) -> pl.Series:
    """For pairs that were not split by a scanner, which gives its keys as an Enum already."""
    expect(len(strings))
    return strings.cast(pl.Enum(strings.drop_nulls().unique(maintain_order=True)))


def spellings(keys: pl.Series) -> list[str]:
    assert isinstance(keys.dtype, pl.Enum)
    return keys.dtype.categories.to_list()


def renamed(keys: pl.Series, rename: Callable[[str], str | None]) -> pl.Series:
    old = spellings(keys)
    new = list(map(rename, old))
    return keys if new == old else as_keys(pl.Series(keys.name, new, pl.String)).gather(keys.to_physical())


def where_key(keys: pl.Series, test: Callable[[str], object]) -> pl.Series:
    """A NULL key does not pass."""
    passes = np.array([bool(test(key)) for key in spellings(keys)] or [False])
    return pl.Series(passes.take(keys.to_physical().fill_null(0).to_numpy())) & keys.is_not_null()


def field_of(key: str) -> str | None:
    """The registry's name for a key, in any case and under any old name."""
    return CURRENT_NAMES.get(key.lower())
