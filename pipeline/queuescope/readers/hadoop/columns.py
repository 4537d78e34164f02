"""Turns JSON objects into typed columns, a key at a time."""

import json
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import polars as pl

from queuescope.readers.hadoop.objects import Object

LARGEST_NUMBER = 10**14
# The keys that can give each column, the one that wins first.
Keys = Mapping[str, Sequence[str]]


def columns(objects: Sequence[Object], numbers: Keys, texts: Keys, *, keep_extra: bool = False) -> pl.DataFrame:
    """One row per object. `fault` says why a row cannot be trusted; `extra` is the JSON of the other keys."""
    present: set[str] = set().union(*objects)
    no_text = pl.repeat(None, len(objects), dtype=pl.String, eager=True)
    found = {"fault": no_text, "extra": no_text}
    for name, keys in {**numbers, **texts}.items():
        found[name] = no_text.cast(pl.Int64) if name in numbers else no_text
        for key in (key for key in keys if key in present):
            values = list(map(dict.get, objects, repeat(key)))
            column = whole_numbers(values) if name in numbers else _texts(values)
            if column.null_count() and column.null_count() > values.count(None):
                faults = [_fault(key, value, typed) for value, typed in zip(values, column, strict=True)]
                found["fault"] = found["fault"].fill_null(pl.Series(faults, dtype=pl.String))
            found[name] = found[name].fill_null(column)
    unknown = sorted(present.difference(*numbers.values(), *texts.values()))
    if keep_extra and unknown:
        others = frozenset(unknown)
        extras = ({key: each[key] for key in sorted(others.intersection(each))} for each in objects)
        found["extra"] = pl.Series([json.dumps(extra) if extra else None for extra in extras], dtype=pl.String)
    return pl.DataFrame(found)


def whole_numbers(values: list[Any]) -> pl.Series:
    """Numbers may be quoted. Anything else, or anything out of range, is null."""
    if not {int, type(None)}.issuperset(map(type, values)):
        values = [_number(value) for value in values]
    numbers = pl.Series(values, dtype=pl.Int64, strict=False)
    return numbers.set(~numbers.is_between(-LARGEST_NUMBER, LARGEST_NUMBER).fill_null(True), None)


def _number(value: Any) -> int | None:
    try:
        return None if isinstance(value, bool) else round(float(value))
    except (TypeError, ValueError, OverflowError):
        return None


def _texts(values: list[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, UnicodeError):  # A number for a name, or half of a surrogate pair.
        texts = [None if value is None else str(value).encode(errors="replace").decode() for value in values]
        return pl.Series(texts, dtype=pl.String)


def _fault(key: str, value: Any, typed: object) -> str | None:
    if value is None or typed is not None:
        return None
    return f"{key} is {json.dumps(value)[:40]}, which is not a number below {LARGEST_NUMBER:.0e}"
